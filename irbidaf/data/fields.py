"""The field that lets one Instance hold any number of windows."""

from typing import Any

from allennlp.data import Field, Vocabulary


class WindowsField(Field):
    """A field for each window of a question.

    A batch has a row for each window, not each question. A `ListField` would pad every question
    to the window count of the longest document in its batch.
    """

    __slots__ = ["fields"]

    def __init__(self, fields: list[Field]) -> None:
        self.fields = fields

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for field in self.fields:
            field.count_vocab_items(counter)

    def index(self, vocab: Vocabulary) -> None:
        for field in self.fields:
            field.index(vocab)

    def get_padding_lengths(self) -> dict[str, int]:
        lengths = [field.get_padding_lengths() for field in self.fields]
        return {key: max(length[key] for length in lengths) for key in lengths[0]}

    def as_tensor(self, padding_lengths: dict[str, int]) -> list[Any]:
        return [field.as_tensor(padding_lengths) for field in self.fields]

    def batch_tensors(self, tensor_list: list[list[Any]]) -> Any:
        return self.fields[0].batch_tensors([row for rows in tensor_list for row in rows])

    def empty_field(self) -> "WindowsField":
        return WindowsField([self.fields[0].empty_field()])

    def human_readable_repr(self) -> list[Any]:
        return [field.human_readable_repr() for field in self.fields]

    def __len__(self) -> int:
        """The longest window, which is what the bucket sampler should sort by."""
        return max(map(len, self.fields))

    def __str__(self) -> str:
        return f"{len(self.fields)} window(s) of up to {len(self)}"
