import random
from collections import Counter

import pytest
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, Vocabulary

from irbidaf.data.dataset_reader import ExtractiveQaReader
from irbidaf.data.indexers import FEATURES
from irbidaf.data.tokenizers import UnicodeWordTokenizer
from tests.configs import SAMPLE
from tests.support import build, tensors

DATA = str(SAMPLE / "dev.json")


def reader(**keys):
    return ExtractiveQaReader(UnicodeWordTokenizer(), for_training=True, **keys)


@pytest.fixture(scope="module")
def instances():
    return list(reader().read(DATA))


@pytest.fixture(scope="module")
def vocab(instances):
    return Vocabulary.from_instances(instances)


def loader_of(vocab, negatives=0, seed=0, **keys):
    random.seed(seed)
    config = {"type": "cropping", "batch_size": 8, **keys}
    loader = build(DataLoader, config, reader=reader(negatives=negatives), data_path=DATA)
    loader.index_with(vocab)
    loader.num_epochs = 2
    return loader


def rows(batches):
    """Each row as its question, its passage and its span, without padding."""

    def unpadded(text):
        for ids, features in zip(text["tokens"]["tokens"], text[FEATURES][FEATURES], strict=True):
            yield tuple(zip(ids[ids != 0].tolist(), map(tuple, features.tolist()), strict=False))

    return [
        row
        for batch in batches
        for row in zip(
            unpadded(batch["question"]),
            unpadded(batch["passage"]),
            map(tuple, batch["span"].tolist()),
            strict=True,
        )
    ]


def answers(found):
    return Counter((question, passage[span[0] : span[1] + 1]) for question, passage, span in found)


def test_an_epoch_holds_the_same_rows_as_the_plain_path(instances, vocab):
    loader = loader_of(vocab)
    batches = list(loader)
    assert len(batches) == len(loader)
    assert Counter(rows(batches)) == Counter(rows([tensors(instances, vocab)]))


def test_crops_keep_their_answers_and_widen_on_schedule(instances, vocab):
    loader = loader_of(vocab, crops=[{"width": 6, "until": 0.5}])
    whole = rows([tensors(instances, vocab)])
    early, late = rows(loader), rows(loader)
    assert {len(passage) for _, passage, _ in early} == {6}
    assert answers(early) == answers(whole)
    assert len({span[0] for *_, span in early}) >= 5
    assert Counter(late) == Counter(whole)


def test_each_epoch_draws_its_own_share_of_the_negatives(instances, vocab):
    loader = loader_of(vocab, negatives=1, negative_share=0.5)
    first, second = ([row for row in rows(loader) if row[2] == (-1, -1)] for _ in range(2))
    assert len(first) == len(second) == len(instances) // 2
    assert set(first) != set(second)


def test_the_seed_decides_the_batches(vocab):
    crops = [{"width": 6, "until": 1}]
    first, again, other = (rows(loader_of(vocab, seed=seed, crops=crops)) for seed in (1, 1, 2))
    assert first == again != other


def test_streaming_holds_one_chunk_and_reaches_every_row(instances, vocab):
    loader = loader_of(vocab, max_instances_in_memory=16, batches_per_epoch=5)
    seen = []
    while len(seen) < len(instances):
        seen += rows(loader)
        assert len(loader._table) <= 16
    assert Counter(seen[: len(instances)]) == Counter(rows([tensors(instances, vocab)]))


def test_streaming_needs_the_length_of_an_epoch(vocab):
    with pytest.raises(ConfigurationError, match=r"needs data_loader\.batches_per_epoch"):
        loader_of(vocab, max_instances_in_memory=16)
