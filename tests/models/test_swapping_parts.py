import allennlp_models.rc  # noqa: F401 (registers the stock bidaf)
import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import with_overrides
from allennlp.data import DatasetReader, Instance, Token, Vocabulary
from allennlp.data.fields import SequenceLabelField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer
from allennlp.models import Model
from hypothesis import given, settings
from hypothesis import strategies as st

from irbidaf.predictors.extractive_qa import ExtractiveQaPredictor
from tests.support import PASSAGE, QUESTION, build, scores, tensors, untrained


def part(name, **keys):
    return st.fixed_dictionaries({"type": st.just(name), **keys})


def parts(*names, **keys):
    return st.one_of(part(name, **keys) for name in names)


SIZES = st.sampled_from([2, 4, 6])
CELLS = parts(
    *("fused_lstm", "lstm", "gru", "rnn", "custom_lstm", "custom_gru"),
    hidden_size=SIZES,
    bidirectional=st.booleans(),
)
ENCODERS = st.recursive(
    CELLS
    | part("fully_connected", output_dim=SIZES, activation=st.sampled_from(["elu", "selu"]))
    | parts("iterative_self_attention", "gated_self_attention", encoder=CELLS),
    lambda inner: (
        parts("residual", "with_input", encoder=inner)
        | part("stack", encoders=st.lists(inner | part("layer_norm"), min_size=1, max_size=2))
    ),
    max_leaves=2,
)
SIMILARITIES = parts("trilinear", "dot_product", "cosine", "linear", "bilinear")
ATTENTIONS = st.recursive(
    parts("bidaf", "dot", "coattention", similarity=SIMILARITIES)
    | parts("multi_head", "multi_head_bidaf", num_heads=st.sampled_from([1, 2])),
    lambda inner: (
        parts("concatenation", "highway", attentions=st.lists(inner, min_size=1, max_size=3))
        | part("residual", attention=inner)
    ),
    max_leaves=3,
)
MATCHINGS = parts(
    "cosine",
    "same_word_cosine",
    "multiplied_cosine",
    "exact_match",
    "word_shape",
    "aligned_attention",
)
SLOTS = st.fixed_dictionaries(
    {
        "word_matching": st.none() | part("stack", matchings=st.lists(MATCHINGS, max_size=2)),
        "phrase_layer": ENCODERS,
        "question_layer": st.none() | ENCODERS,
        "attention": ATTENTIONS,
        "reasoning_layer": st.none() | ENCODERS,
        "modeling_layer": st.none() | ENCODERS,
        "pointers": parts("independent", "conditional", "question_aware")
        | parts("recurrent", "question_aware", encoder=ENCODERS),
        "no_answer": st.none() | part("null_span"),
        "dropout": parts("standard", "variational", p=st.just(0.1)),
        "span_loss": parts("cross_entropy", "policy_gradient"),
        "span_decoder": parts("best_pair", "greedy"),
    }
)


@pytest.fixture(scope="module")
def base(tiny_config):
    config = tiny_config("ir_bidaf")
    model, reader, instances = untrained(config)
    return config, model.vocab, reader, tensors(instances[:3], model.vocab)


@settings(max_examples=40)
@given(SLOTS)
def test_any_combination_of_parts_learns_and_ignores_padding(base, slots):
    config, vocab, reader, batch = base
    torch.manual_seed(0)
    model = build(Model, config["model"] | slots, vocab=vocab)
    loss = model(**batch)["loss"]
    loss.backward()
    assert loss.isfinite()
    assert all(w.grad.isfinite().all() for w in model.parameters() if w.requires_grad)
    predictor = ExtractiveQaPredictor(model, reader)
    short = {"question": "Who opened it?", "passage": "The mill stands in Corby"}
    padded, _ = predictor.predict_batch_json([short, {"question": QUESTION, "passage": PASSAGE}])
    assert scores(padded) == pytest.approx(scores(predictor.predict_json(short)), rel=2e-3)


@pytest.mark.parametrize(
    ("override", "widths"),
    [
        ({}, [16, 64, 80, 16]),
        ({"model.attention": {"type": "multi_head", "num_heads": 2}}, [16, 32, 48, 16]),
        ({"model.phrase_layer.hidden_size": 5}, [10, 40, 56, 16]),
        ({"model.modeling_layer": {"type": "gru", "hidden_size": 3}}, [16, 64, 80, 3]),
        ({"model.reasoning_layer.encoder.num_rounds": 3}, [16, 64, 80, 16]),
    ],
)
def test_one_override_is_enough(base, override, widths):
    config, vocab, _, batch = base
    model = build(Model, with_overrides(config, override)["model"], vocab=vocab)
    slots = [model.phrase_layer, model.attention, model.reasoning_layer, model.modeling_layer]
    assert [slot.get_output_dim() for slot in slots] == widths
    assert model(**batch)["loss"].isfinite()


def test_one_line_changes_the_embedder(tiny_config):
    line = "{embedding:: (import 'lib/embedders.libsonnet').word_pieces()}"
    model, _, instances = untrained(tiny_config("ir_bidaf", line))
    assert model.text_field_embedder.get_output_dim() == 16
    assert model(**tensors(instances, model.vocab))["loss"].isfinite()


@pytest.mark.parametrize(
    ("override", "message"),
    [
        (
            {"model.attention": {"type": "multi_head", "num_heads": 3}},
            r'model\.attention.*"num_heads" \(3\).*model\.phrase_layer \(16\)',
        ),
        ({"model.attention": {"type": "highway", "attentions": []}}, r'"attentions" is empty'),
        ({"model.reasoning_layer.encoder.num_rounds": 0}, r'model\.reasoning_layer.*"num_rounds"'),
        (
            {"model.modeling_layer": {"type": "lstm", "input_size": 800, "hidden_size": 4}},
            r'model\.modeling_layer.*800.*"input_size"',
        ),
    ],
)
def test_what_cannot_work_is_refused_by_its_keys(base, override, message):
    config, vocab, _, _ = base
    with pytest.raises(ConfigurationError, match=message):
        build(Model, with_overrides(config, override)["model"], vocab=vocab)


def fused(input_size):
    return {"type": "fused_lstm", "input_size": input_size, "hidden_size": 4}


def reasoning(input_dim):
    encoder = {"type": "fused_lstm", "hidden_size": 4}
    return {"type": "iterative_self_attention", "input_dim": input_dim, "encoder": encoder}


EMBEDDER = {"token_embedders": {"tokens": {"type": "embedding", "embedding_dim": 6}}}


def assert_learns(config, instances):
    vocab = Vocabulary.from_instances(instances)
    model, losses = build(Model, config, vocab=vocab), []
    optimizer = torch.optim.Adam(model.parameters(), 0.03)
    for _ in range(40):
        optimizer.zero_grad()
        losses.append(model(**tensors(instances, vocab))["loss"])
        losses[-1].backward()
        optimizer.step()
    assert losses[-1] < 0.8 * losses[0]


def test_our_encoders_work_in_the_stock_bidaf(few_questions):
    tokenizer = {"type": "spacy", "language": "blank:en", "pos_tags": False}
    reader = build(DatasetReader, {"type": "squad", "tokenizer": tokenizer})
    config = {
        "type": "bidaf",
        "text_field_embedder": EMBEDDER,
        "num_highway_layers": 1,
        "phrase_layer": fused(6),
        "matrix_attention": {"type": "trilinear", "tensor_1_dim": 8},
        "modeling_layer": reasoning(32),
        "span_end_encoder": fused(56),
        "dropout": 0,
    }
    assert_learns(config, list(reader.read(few_questions))[::3])


@pytest.mark.parametrize("encoder", [fused(6), reasoning(6)])
def test_our_encoders_work_in_a_stock_tagger(encoder):
    def tagged(sentence):
        text = TextField(list(map(Token, sentence.split())), {"tokens": SingleIdTokenIndexer()})
        tags = ["name" if word.istitle() else "other" for word in sentence.split()]
        return Instance({"tokens": text, "tags": SequenceLabelField(tags, text)})

    config = {"type": "simple_tagger", "text_field_embedder": EMBEDDER, "encoder": encoder}
    assert_learns(config, [tagged("Edith Halton built the mill"), tagged("in Corby")])
