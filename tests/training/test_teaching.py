import random
from math import log

import numpy as np
import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, DatasetReader, Vocabulary
from allennlp.models import Model

from irbidaf.data.dataset_reader import ExtractiveQaReader
from irbidaf.data.tokenizers import UnicodeWordTokenizer
from irbidaf.training.losses import negative_log_likelihood
from irbidaf.training.teaching import Teaching, batch_loss
from tests.support import PASSAGE, QUESTION, build, write_lines

LABEL = {"starts": [[0, 0.25], [2, 0.75]], "ends": [[3, 1]], "no_answer_probability": 0.2}


@pytest.fixture
def rows_of(tmp_path):
    def read(*records, **keys):
        records = [{"question": "Which?", "context": "x y"} | record for record in records]
        reader = ExtractiveQaReader(UnicodeWordTokenizer(), for_training=True, **keys)
        return list(reader.read_rows(str(write_lines(tmp_path / "data.jsonl", records))))

    return read


def loss_of(rows, weight, no_answer):
    """The student says the same of every row."""
    start, end = (torch.tensor([row] * len(rows)).log() for row in ([0.6, 0.4], [0.3, 0.7]))
    doubt = no_answer and torch.full([len(rows)], no_answer).logit()
    held, span = (torch.tensor([getattr(r, key) for r in rows]) for key in ("has_answer", "focus"))
    gold = negative_log_likelihood(start[held], end[held], span[held])
    lesson = Teaching(weight).lesson(rows, [np.arange(2)] * len(rows), start)
    return batch_loss((start, end, doubt), held, gold, lesson).item()


def test_the_loss_by_hand(rows_of):
    rows = rows_of(
        {"answer": "x", "teacher": LABEL},
        {"answers": [], "teacher": LABEL},
        {"teacher": LABEL},
        {"answer": "x"},
    )
    gold_span = -log(0.6) - log(0.3)
    taught_span = 0.8 * (-0.25 * log(0.6) - 0.75 * log(0.4) - log(0.7))
    taught = taught_span - 0.8 * log(0.9) - 0.2 * log(0.1)
    answerable, unanswerable = gold_span - log(0.9), -log(0.1)
    each = [0.7 * answerable + 0.3 * taught, 0.7 * unanswerable + 0.3 * taught, taught, answerable]
    assert loss_of(rows, 0.3, no_answer=0.1) == pytest.approx(sum(each) / 4)
    # Without a no-answer score, it is a mean over the answers that the rows are expected to hold.
    spans = (1.7 * gold_span + 1.6 * taught_span) / (1.7 + 1.6 * 0.8)
    assert loss_of(rows, 0.3, no_answer=None) == pytest.approx(spans)
    # At weight 0, the teacher's best span stands in where there is no gold one.
    each = [answerable, unanswerable, -log(0.4) - log(0.7) - log(0.9), answerable]
    assert loss_of(rows, 0, no_answer=0.1) == pytest.approx(sum(each) / 4)


def test_which_rows_have_no_teacher(rows_of):
    rows = rows_of(
        {"answer": "x", "teacher": LABEL},
        {"answers": [], "teacher": LABEL | {"no_answer_probability": None}},
        {"context": None, "passages": ["a b", "c d"], "answer": "c", "teacher": LABEL},
        negatives=1,
    )
    assert [row.made for row in rows] == [False, True, False, False, True]
    assert [row.teacher is not None for row in rows] == [True, False, False, False, False]


def test_no_negative_is_made_of_the_teachers_own_answer(rows_of):
    assert [row.made for row in rows_of({"teacher": LABEL}, negatives=1)] == [False]


def test_a_weight_is_never_silently_without_effect(rows_of, caplog):
    with pytest.raises(ConfigurationError, match="keep_text"):
        Teaching(0.5).lesson(None, [], torch.zeros(1, 2))
    with pytest.raises(ConfigurationError, match="from 0 to 1"):
        Teaching(2)
    loss_of(rows_of({"answer": "x"}), 0.5, no_answer=0.1)
    assert "no question of the first batch has a teacher's label" in caplog.text


@pytest.mark.parametrize("name", ["reader", "rereader"])
@pytest.mark.parametrize(
    "loader",
    [{"type": "cropping", "crops": [{"width": 9, "until": 1}]}, {"type": "multiprocess"}],
    ids=lambda loader: loader["type"],
)
def test_a_sure_teacher_teaches_as_its_answer_would(name, loader, tiny_config, tmp_path):
    """On a late window of a long passage, so that every shift of the word numbers counts."""
    text = "It rained all day. " * 100 + PASSAGE
    start = text.index("Edith")

    def loss(weight, **keys):
        record = {"question": QUESTION, "context": text} | keys
        path = str(write_lines(tmp_path / "data.jsonl", [record]))
        changes = {"keep_text": True, "negatives": 0}
        reader = build(DatasetReader, config["dataset_reader"] | changes)
        random.seed(0)
        batches = build(DataLoader, loader | {"batch_size": 1}, reader=reader, data_path=path)
        batches.num_epochs = 1
        torch.manual_seed(0)
        vocab = Vocabulary()
        model = build(Model, config["model"] | {"teacher_weight": weight}, vocab=vocab)
        batches.index_with(vocab)
        (batch,) = batches
        return model(**batch)["loss"].item()

    config = tiny_config(name)
    sure = {"starts": [[start, 1]], "ends": [[start + len("Edith Halton"), 1]]}
    expected = loss(0, answer="Edith Halton")
    assert loss(0.5, teacher=sure) == pytest.approx(expected)
    other = {"starts": [[start + len("Edith "), 1]], "ends": sure["ends"]}
    assert loss(0.5, answer="Edith Halton", teacher=other) != pytest.approx(expected)
