"""The release's configs, and the names and keys that its manual gave for writing others."""

import json
from pathlib import Path

import pytest
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.params import evaluate_snippet
from allennlp.data import DataLoader, DatasetReader, TokenIndexer, Tokenizer, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TokenEmbedder
from allennlp.modules.matrix_attention import MatrixAttention
from allennlp.nn import Initializer
from allennlp.predictors import Predictor
from allennlp.training import TrainerCallback
from allennlp.training.optimizers import Optimizer

import irbidaf
from irbidaf.modules.attention.passage_attention import PassageAttention
from irbidaf.modules.dropout import Dropout
from irbidaf.modules.matching.word_matching import WordMatching
from irbidaf.modules.pointers.no_answer import NoAnswer
from irbidaf.modules.pointers.pointers import Pointers
from irbidaf.modules.pointers.span_decoder import SpanDecoder
from irbidaf.training.losses import SpanLoss
from tests import tiny_models
from tests.configs import with_local_files
from tests.release.pinned import RELEASE, REQUESTS

CONFIGS = sorted(
    path.relative_to(RELEASE).as_posix() for path in RELEASE.glob("training_config/**/*.jsonnet")
)
NAMES = {
    WordMatching: "cosine multiplied_cosine exact_match word_shape aligned_attention projection "
    "stack",
    Seq2SeqEncoder: "fused_lstm custom_lstm custom_gru fully_connected layer_norm stack with_input "
    "residual iterative_self_attention gated_self_attention",
    PassageAttention: "bidaf dot multi_head multi_head_bidaf coattention concatenation highway "
    "residual",
    MatrixAttention: "trilinear",
    Pointers: "independent conditional recurrent question_aware",
    NoAnswer: "null_span",
    SpanLoss: "cross_entropy policy_gradient",
    SpanDecoder: "best_pair greedy",
    Dropout: "standard variational",
    TokenEmbedder: "word_vectors word_pieces stateless_elmo",
    TokenIndexer: "word_pieces",
    Tokenizer: "unicode_words",
    DatasetReader: "extractive_qa",
    Predictor: "extractive_qa",
    DataLoader: "cropping",
    Optimizer: "muon",
    TrainerCallback: "halve_on_rising_loss regularise_on_plateau calibration progress cpu_bfloat16 "
    "tune_cpu random_state",
    Vocabulary: "from_model",
    Initializer: "from_model",
    Model: "ir_bidaf ir_bidaf_ensemble",
}


@pytest.fixture(scope="module")
def local_files(tmp_path_factory):
    options, weights = tiny_models.make_elmo(tmp_path_factory.mktemp("elmo"))
    pieces = str(RELEASE / "pieces")
    return {
        "word_vectors": {"pretrained_file": str(RELEASE / "vectors.txt"), "embedding_dim": 24},
        "word_pieces": {"pretrained_file": pieces, "embedding_dim": 16},
        "pretrained_transformer_mismatched": {"model_name": pieces},
        "stateless_elmo": {"options_file": options, "weight_file": weights},
    }


@pytest.mark.parametrize("base", NAMES, ids=lambda base: base.__name__)
def test_its_names_are_still_registered(base):
    assert set(NAMES[base].split()) <= set(base.list_available())


@pytest.mark.parametrize("name", CONFIGS)
def test_the_config_builds_its_readers_model_loaders_and_trainer(name, local_files, tmp_path):
    small = "{hidden_size:: 8, reading+:: {max_instances: 2}}"
    snippet = evaluate_snippet(str(RELEASE / "snippet"), f"(import '{name}') + {small}")
    data = dict.fromkeys(["train_data_path", "validation_data_path"], str(RELEASE / "dev.json"))
    config = Params(with_local_files(json.loads(snippet), local_files) | data)
    train_model(config, tmp_path, dry_run=True)  # it refuses a key that nothing takes
    assert list(tmp_path.glob("vocabulary/*.txt"))


def test_a_config_with_every_key_trains(cli, in_release):
    loader = {
        "type": "cropping",
        "batch_size": 4,
        "crops": [{"width": 16, "until": 1}],
        "negative_share": 0.5,
        "max_instances_in_memory": 16,
        "batches_per_epoch": 2,
    }
    overlay = {"data_loader": loader}
    Path("streamed.jsonnet").write_text(f"(import 'word_pieces.jsonnet') + {json.dumps(overlay)}")
    overrides = '{"trainer.num_epochs": 1, "dataset_reader.max_instances": 16}'
    flags = ["--train", "dev.json", "--overrides", overrides]
    for name, vectors in (("every_part", "vectors.txt"), ("streamed", "pieces")):
        assert cli("train", f"{name}.jsonnet", *flags, "--vectors", vectors, "--run", name)[0] == 0
        assert next(irbidaf.load(name).ask_many(REQUESTS[:1]))["answers"]
