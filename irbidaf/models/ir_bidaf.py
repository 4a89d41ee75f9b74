"""IR-BiDAF and its relatives. Architectures differ in what fills its slots."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from inspect import signature
from typing import Any, Optional

import numpy as np
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor

from irbidaf.answers.readings import Reading
from irbidaf.data.indexers import FEATURES
from irbidaf.data.training_rows import Row
from irbidaf.models.question_answerer import QuestionAnswerer, no_calibration, predict
from irbidaf.models.rereader import Rereader
from irbidaf.models.window_outputs import WindowOutputs, take_rows
from irbidaf.modules.attention.passage_attention import PassageAttention
from irbidaf.modules.dropout import Dropout, or_no_dropout
from irbidaf.modules.encoders.building import build_encoder
from irbidaf.modules.encoders.wrappers import match_width
from irbidaf.modules.matching.word_matching import WordMatching
from irbidaf.modules.pointers.no_answer import NoAnswer
from irbidaf.modules.pointers.pointers import Pointers
from irbidaf.modules.pointers.span_decoder import BestPair, SpanDecoder
from irbidaf.modules.text_batch import TextBatch, mask_scores
from irbidaf.text.features import EXACT
from irbidaf.text.queries import Query
from irbidaf.training.batch_checks import require_finite, warn_of_lost_rows
from irbidaf.training.losses import CrossEntropy, SpanLoss
from irbidaf.training.teaching import Lesson, Teaching, batch_loss
from irbidaf.training.training_scores import TrainingScores

# Outside training, windows go through the network this many words at a time, to bound memory.
_WORDS_PER_PASS = 8_192


@Model.register("ir_bidaf")
class IrBidaf(QuestionAnswerer):
    """Embeds, matches, encodes, attends, reasons, models and points (Dhoot and Gupta).

    Each slot is given the width of the one before it, so no config states an input size.
    docs/components.md lists what can fill each.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        phrase_layer: Lazy[Seq2SeqEncoder],
        attention: Lazy[PassageAttention],
        pointers: Lazy[Pointers],
        word_matching: Optional[Lazy[WordMatching]] = None,
        question_layer: Optional[Lazy[Seq2SeqEncoder]] = None,
        reasoning_layer: Optional[Lazy[Seq2SeqEncoder]] = None,
        modeling_layer: Optional[Lazy[Seq2SeqEncoder]] = None,
        no_answer: Optional[Lazy[NoAnswer]] = None,
        dropout: Optional[Dropout] = None,
        span_loss: Optional[SpanLoss] = None,
        span_decoder: Optional[SpanDecoder] = None,
        initializer: Optional[InitializerApplicator] = None,
        rereader: Optional[Model] = None,
        teacher_weight: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.dropout = or_no_dropout(dropout)
        self.text_field_embedder = text_field_embedder
        width = text_field_embedder.get_output_dim()

        self.word_matching = self._part("word_matching", word_matching, width)
        width = _width_after(self.word_matching, width)
        self.phrase_layer = self._encoder("phrase_layer", phrase_layer, width)
        self.question_layer = self._encoder("question_layer", question_layer, width)
        width = question_width = self.phrase_layer.get_output_dim()
        self.question_resize = match_width(_width_after(self.question_layer, width), width)
        self.attention = self._part("attention", attention, width)
        width = self.attention.get_output_dim()
        self.reasoning_layer = self._encoder("reasoning_layer", reasoning_layer, width)
        width = _width_after(self.reasoning_layer, width)
        self.modeling_layer = self._encoder("modeling_layer", modeling_layer, width)
        width = _width_after(self.modeling_layer, width)
        self.pointers = self._part("pointers", pointers, width, question_dim=question_width)
        self.no_answer = self._part("no_answer", no_answer, width)
        if rereader is not None and not isinstance(rereader, Rereader):
            raise ConfigurationError('model.rereader.type must be "rereader"')
        self.rereader = rereader
        self.teaching = Teaching(teacher_weight)
        if rereader is not None and not rereader.teaching.weight:
            rereader.teaching = self.teaching
        if rereader is not None and self.training_scores is not None:
            rereader.training_scores = TrainingScores()
        self._has_warned_of_lost_rows = False

        self.span_loss = span_loss or CrossEntropy()
        self.span_decoder = span_decoder or BestPair()
        self.calibration = no_calibration()
        if initializer is not None:
            initializer(self)

    @property
    def has_no_answer(self) -> bool:
        return self.no_answer is not None or self.rereader is not None

    def calibrations(self) -> dict[str, Tensor]:
        if self.rereader is None:
            return {"prediction": self.calibration}
        own = {"first_look": self.calibration} if self._first_look_learns() else {}
        return own | self.rereader.calibrations()

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        second = {} if self.rereader is None else self.rereader.get_metrics(reset)
        return super().get_metrics(reset) | {f"rereader_{key}": x for key, x in second.items()}

    def forward(
        self,
        question: TextFieldTensors,
        passage: TextFieldTensors,
        span: Optional[Tensor] = None,
        queries: Optional[list[Query]] = None,
        rows: Optional[list[Row]] = None,
    ) -> dict[str, Any]:
        """The tensors have a row for each window, and `span` is -1 in one without the answer."""
        if self.training or queries is None:
            return {} if span is None else {"loss": self._train(question, passage, span, rows)}
        outputs = self.read_in_passes(passage, question, queries)
        first_look = list(outputs.readings(queries))
        readings, calibration = self._look_again(first_look), self.calibrations()["prediction"]
        result: dict[str, Any] = {"prediction": predict(readings, self.span_decoder, calibration)}
        if span is not None:
            result["loss"] = self._loss(outputs, span, passage[FEATURES][FEATURES])
            self.metrics(queries, result["prediction"])
            if "first_look" in self.calibrations():
                result["first_look"] = predict(first_look, self.span_decoder, self.calibration)
        return result

    def readings(
        self, queries: list[Query], question: TextFieldTensors, passage: TextFieldTensors
    ) -> list[Reading]:
        return self._look_again(
            list(self.read_in_passes(passage, question, queries).readings(queries))
        )

    def embed(self, text: TextFieldTensors) -> TextBatch:
        features = text[FEATURES][FEATURES]
        vectors = self.text_field_embedder({key: text[key] for key in text if key != FEATURES})
        return TextBatch(vectors, features[..., EXACT] != 0, features)

    def read(self, passage: TextBatch, question: TextBatch) -> WindowOutputs:
        """The network after the embedder: the papers' figure, and what an export holds."""
        if self.word_matching is not None:
            matched = self.word_matching(passage, question)
            passage, question = passage.with_vectors(matched[0]), question.with_vectors(matched[1])
        passage = _encode(self.phrase_layer, passage)
        question = _encode(self.question_layer or self.phrase_layer, question)
        question = question.with_vectors(self.question_resize(question.vectors))
        attended, attention = self.attention(passage, question)
        reasoned = _encode(self.reasoning_layer, passage.with_vectors(attended))
        modeled = _encode(self.modeling_layer, reasoned)
        start, end = (
            mask_scores(x.float(), passage.mask) for x in self.pointers(modeled, question)
        )
        no_answer = self.no_answer and self.no_answer(modeled, start, end).float()
        return WindowOutputs(start, end, no_answer, attention)

    def read_in_passes(
        self, passage: TextFieldTensors, question: TextFieldTensors, queries: list[Query]
    ) -> WindowOutputs:
        windows, length, _ = passage[FEATURES][FEATURES].shape
        step, parts = max(_WORDS_PER_PASS // length, 1), []
        wants_attention = any(query.example.details for query in queries)
        for first in range(0, windows, step):
            rows = slice(first, first + step)
            part = self.read(*(self.embed(take_rows(text, rows)) for text in (passage, question)))
            parts.append(part if wants_attention else part._replace(attention=None))
        return WindowOutputs.join(parts)

    def _train(
        self,
        question: TextFieldTensors,
        passage: TextFieldTensors,
        span: Tensor,
        rows: Optional[list[Row]],
    ) -> Tensor:
        """Each stage learns by itself, and one that `trainer.no_grad` freezes is not run."""
        losses = []
        if self._first_look_learns():
            losses.append(self._train_first_look(question, passage, span, rows))
        if self.rereader is not None and any(w.requires_grad for w in self.rereader.parameters()):
            losses.append(self.rereader.loss(rows))
        return sum(losses[1:], losses[0])

    def _train_first_look(
        self,
        question: TextFieldTensors,
        passage: TextFieldTensors,
        span: Tensor,
        rows: Optional[list[Row]],
    ) -> Tensor:
        if not (self.has_no_answer or self._has_warned_of_lost_rows) and (span < 0).any():
            self._has_warned_of_lost_rows = True
            warn_of_lost_rows()
        text = self.embed(passage)
        outputs = self.read(text, self.embed(question))
        words = (np.arange(row.start, row.end) for row in rows or ())
        lesson = self.teaching.lesson(rows, words, outputs.start)
        loss = self._loss(outputs, span, text.features, lesson)
        require_finite(loss, (outputs.start, outputs.end, outputs.no_answer), self.span_loss)
        if self.training_scores is not None:
            features = (row[row[:, EXACT] != 0] for row in text.features.cpu().numpy())
            self.training_scores(outputs.start, outputs.end, span, features, self.span_decoder)
        return loss

    def _loss(
        self, outputs: WindowOutputs, span: Tensor, features: Tensor, lesson: Lesson | None = None
    ) -> Tensor:
        held = span[:, 0] >= 0
        given = [x[held] for x in (outputs.start, outputs.end, span, features)]
        if _takes_mask(type(self.span_loss).forward):
            gold = self.span_loss(*given, mask=features[held, :, EXACT] != 0)
        else:
            gold = self.span_loss(*given)
        return batch_loss((outputs.start, outputs.end, outputs.no_answer), held, gold, lesson)

    def _look_again(self, readings: list[Reading]) -> list[Reading]:
        return readings if self.rereader is None else self.rereader.look_again(readings)

    def _first_look_learns(self) -> bool:
        own = (w for name, w in self.named_parameters() if not name.startswith("rereader."))
        return self.rereader is None or any(weight.requires_grad for weight in own)

    def _part(self, key: str, lazy: Optional[Lazy[Any]], width: int, **extras: int) -> Any:
        with _naming(key, width):
            return lazy and lazy.construct(input_dim=width, shared_dropout=self.dropout, **extras)

    def _encoder(self, key: str, lazy: Optional[Lazy[Seq2SeqEncoder]], width: int) -> Any:
        with _naming(key, width):
            return lazy and build_encoder(lazy, width, self.dropout)


@contextmanager
def _naming(key: str, width: int) -> Iterator[None]:
    """A part does not know where it sits, so its complaints get the slot's key here."""
    try:
        yield
    except (ConfigurationError, AssertionError, ValueError) as error:
        raise ConfigurationError(f"model.{key}, whose input is {width} wide: {error}") from error


@cache
def _takes_mask(forward: Callable[..., Tensor]) -> bool:
    """A loss that was written for version 0.1.0 does not."""
    return "mask" in signature(forward).parameters


def _width_after(part: Any, width: int) -> int:
    return width if part is None else part.get_output_dim()


def _encode(encoder: Optional[Seq2SeqEncoder], text: TextBatch) -> TextBatch:
    return text if encoder is None else text.with_vectors(encoder(text.vectors, text.mask))
