import pytest
import torch
import torch.nn.functional as F

from irbidaf.modules.pointers.no_answer import NullSpan
from irbidaf.modules.pointers.pointers import Pointers
from irbidaf.modules.text_batch import mask_scores
from tests.support import assert_close, build, text_batch

LINEAR = {"type": "fully_connected", "output_dim": 4, "activation": "linear"}


def run(**config):
    """Pointers, their two outputs on the real words of a padded row, and those words."""
    pointers = build(Pointers, config, input_dim=4, question_dim=6)
    passage, question = text_batch([3, 5], 4), text_batch([2, 4], 6)
    start, end = pointers(passage, question)
    return pointers, start[0, :3], end[0, :3], passage.vectors[0, :3], question.vectors[0, :2]


def score(scorer, words):
    return words @ scorer.linear.weight[0]


def test_independent():
    pointers, start, end, words, _ = run(type="independent")
    assert_close(start, score(pointers.start, words))
    assert_close(end, score(pointers.end, words))


def test_conditional():
    pointers, start, end, words, _ = run(type="conditional")
    summary = pointers.summarise(start.softmax(0) @ words).relu()
    hidden = torch.stack([pointers.combine(torch.cat([word, summary])).tanh() for word in words])
    assert_close(end, score(pointers.end, hidden))


@pytest.mark.parametrize("reads", ["logits", "probabilities"])
def test_recurrent(reads):
    pointers, start, end, words, _ = run(type="recurrent", reads=reads, encoder=LINEAR)
    read = start if reads == "logits" else start.softmax(0)
    assert_close(
        end, score(pointers.end, pointers.encoder.linear(torch.column_stack([words, read])))
    )


def test_recurrent_can_read_no_start():
    pointers, _, end, words, _ = run(type="recurrent", reads="nothing", encoder=LINEAR)
    assert_close(end, score(pointers.end, pointers.encoder.linear(words)))


def test_question_aware():
    pointers, start, end, words, question = run(type="question_aware", encoder=LINEAR)
    summary = score(pointers.importance, question).softmax(0) @ question
    assert_close(start, words @ pointers.start_query(summary) / 2)
    states = F.layer_norm(words + pointers.encoder.linear(torch.column_stack([words, start])), [4])
    assert_close(end, states @ pointers.end_query(summary) / 2)


def test_the_null_span_competes_with_every_pair_of_words():
    layer, passage = NullSpan(4), text_batch([3, 5], 4)
    start, end = mask_scores(torch.randn(2, 2, 5), passage.mask)
    words = passage.vectors[0, :3]
    weights = start[0, :3], end[0, :3], layer.importance(words)[:, 0]
    null = layer.score(torch.cat([scores.softmax(0) @ words for scores in weights]))[0].exp()
    pairs = sum((first + last).exp() for first in weights[0] for last in weights[1])
    assert_close(layer(passage, start, end)[0].sigmoid(), null / (null + pairs))
