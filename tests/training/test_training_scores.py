import pytest
import torch
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model, load_archive

from irbidaf.answers.spans import best_pair
from irbidaf.text.features import word_features
from irbidaf.training.training_scores import TrainingScores
from tests.configs import SAMPLE
from tests.support import build, tensors


def test_spans_are_scored_by_their_words_where_the_row_has_an_answer():
    words = list(map(word_features, ["the", "Halton", "mill", ",", "halton"]))
    found = torch.tensor([[0, 1], [1, 3], [2, 2], [0, 0]])
    gold = torch.tensor([[4, 4], [2, 2], [4, 4], [-1, -1]])
    start, end = (9.0 * torch.eye(6)[column] for column in found.T)
    start[:, 5] = end[:, 5] = 20  # padding
    scores = TrainingScores()
    scores(start, end, gold, [words] * 4, best_pair)
    assert scores.get_metric(reset=True) == pytest.approx({"em": 1 / 3, "f1": (1 + 2 / 3) / 3})
    assert scores.get_metric() == {}


def test_without_dropout_the_scores_are_validations(paper_archive):
    archive = load_archive(
        paper_archive, overrides={"model.score_training": True, "model.dropout.p": 0}
    )
    scores = []
    for reader in (archive.dataset_reader, archive.validation_dataset_reader):
        instances = list(reader.read(SAMPLE / "train.json"))[:40]
        archive.model.train(reader.for_training)(**tensors(instances, archive.model.vocab))
        scores.append(archive.model.get_metrics(reset=True))
    assert scores[0] == pytest.approx(scores[1])
    assert scores[0]["f1"] > 0.5


def test_each_of_two_stages_is_scored(tiny_config, bert):
    both = {"score_training": True, "rereader": {"type": "rereader", "pretrained_file": bert}}
    config = tiny_config("fast", "{dataset_reader+: {keep_text: true}}")
    model = build(Model, config["model"] | both, vocab=Vocabulary())
    instances = list(build(DatasetReader, config["dataset_reader"]).read(config["train_data_path"]))
    model(**tensors(instances, model.vocab))
    assert model.get_metrics(reset=True).keys() == {"em", "f1", "rereader_em", "rereader_f1"}
    assert model.get_metrics() == {}
