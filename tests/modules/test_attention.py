"""Each attention against its formula, worked out one word at a time on the unpadded first row."""

import pytest
import torch
import torch.nn.functional as F
from allennlp.modules.matrix_attention import LinearMatrixAttention

from irbidaf.modules.attention.passage_attention import PassageAttention
from irbidaf.modules.attention.trilinear import TrilinearSimilarity
from tests.support import assert_close, build, text_batch

WIDTH = 4


@pytest.fixture
def run():
    """Gives an attention, its output, and the real words of the passage and the question."""

    def attend(**config):
        attention = build(PassageAttention, config, input_dim=WIDTH)
        passage, question = text_batch([3, 5], WIDTH), text_batch([2, 4], WIDTH)
        output = attention(passage, question).vectors
        assert output.size(2) == attention.get_output_dim()
        return attention, output[0, :3], passage.vectors[0, :3], question.vectors[0, :2]

    return attend


def weighted(scores, vectors):
    weights = torch.stack(list(scores)).softmax(0)
    return sum(weight * vector for weight, vector in zip(weights, vectors, strict=True))


def plain_bidaf(attention, passage, question):
    weight = attention.similarity.weight.flatten()
    scores = [[weight @ torch.cat([c, q, c * q]) for q in question] for c in passage]
    summary = weighted(map(max, scores), passage)
    read = [weighted(row, question) for row in scores]
    pairs = zip(passage, read, strict=True)
    return torch.stack([torch.cat([c, a, c * a, c * summary]) for c, a in pairs])


def plain_dot(passage, question):
    return torch.stack(
        [torch.cat([c, weighted((c @ q for q in question), question)]) for c in passage]
    )


def test_trilinear_similarity_equals_the_stock_linear_one():
    ours, stock = TrilinearSimilarity(WIDTH), LinearMatrixAttention(WIDTH, WIDTH, "x,y,x*y")
    stock._weight_vector.data = ours.weight.flatten()
    first, second = torch.randn(2, 5, WIDTH), torch.randn(2, 3, WIDTH)
    assert_close(ours(first, second), stock(first, second))


def test_bidaf(run):
    attention, output, passage, question = run(type="bidaf")
    assert_close(output, plain_bidaf(attention, passage, question))


def test_dot(run):
    _, output, passage, question = run(type="dot")
    assert_close(output, plain_dot(passage, question))


def test_multi_head(run):
    attention, output, passage, question = run(type="multi_head", num_heads=2)
    keys, values = attention.key(question), attention.value(question)
    for word, query, found in zip(passage, attention.query(passage), output, strict=True):
        heads = [
            weighted((query[part] @ key[part] / 2**0.5 for key in keys), values[:, part])
            for part in (slice(0, 2), slice(2, 4))
        ]
        assert_close(found, torch.cat([word, *heads]))


def test_multi_head_bidaf(run):
    attention, output, passage, question = run(type="multi_head_bidaf", num_heads=2)
    heads = [
        plain_bidaf(head, project(passage), project(question))
        for head, project in zip(attention.heads, attention.projections, strict=True)
    ]
    assert_close(output, torch.cat(heads, 1))


def test_coattention(run):
    attention, output, passage, question = run(type="coattention", encoder={"type": "pass_through"})
    words = [*passage, attention.sentinels[0]]
    asked = [*attention.question_projection(question).tanh(), attention.sentinels[1]]
    second = [torch.cat([q, weighted((c @ q for c in words), words)]) for q in asked]
    expected = [torch.cat([c, weighted((c @ q for q in asked), second)]) for c in passage]
    assert_close(output, torch.stack(expected))


def test_concatenation(run):
    attention, output, *texts = run(type="concatenation", attentions=["dot", "bidaf"])
    expected = [plain_dot(*texts), plain_bidaf(attention.attentions[1], *texts)]
    assert_close(output, torch.cat(expected, 1))


def test_highway(run):
    attention, output, *texts = run(type="highway", attentions=["dot", "bidaf"])
    first = attention.projections[0](plain_dot(*texts))
    second = plain_bidaf(attention.attentions[1], *texts)
    gate = attention.highway.gates[0](torch.cat([first, second], 1)).sigmoid()
    assert_close(output, gate * second + (1 - gate) * first)


def test_residual(run):
    attention, output, passage, question = run(type="residual", attention="dot")
    change = F.gelu(attention.downsample(plain_dot(passage, question)))
    assert_close(output, F.layer_norm(passage + change, [WIDTH]))
