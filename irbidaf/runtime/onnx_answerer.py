"""Answers from an export, with onnxruntime and NumPy."""

import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any

import onnxruntime
import safetensors.numpy

from irbidaf.answers import spans
from irbidaf.answers.calibration import Calibration
from irbidaf.answers.predictions import Prediction, to_prediction
from irbidaf.answers.ranking import Ranking, WindowLogits, rank
from irbidaf.answers.spans import Scores
from irbidaf.errors import InputError
from irbidaf.files import FilePath
from irbidaf.runtime.export_file import NETWORK, VECTORS, VOCABULARY, open_export
from irbidaf.runtime.vectors import Lexicon
from irbidaf.text.examples import Example
from irbidaf.text.limits import MAX_PASSAGE_CHARACTERS
from irbidaf.text.queries import Query, QueryMaker
from irbidaf.text.windows import Window
from irbidaf.text.words import Splitter, split_words

INPUTS = ["passage_vectors", "passage_features", "question_vectors", "question_features"]
SEARCHES = {"best_pair": spans.best_pair, "greedy": spans.greedy}


class OnnxAnswerer:
    """Runs each window alone, and several windows at once on `threads` threads.

    An int8 graph scales its activations by the largest in the batch, so windows that shared a
    batch would change each other's answers. Alone, they need no padding either.
    """

    def __init__(self, path: FilePath, threads: int | None, max_answer_length: int | None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # It would plan the memory anew for every pair of lengths.
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        with open_export(path) as (manifest, file):
            self._lexicon = Lexicon(
                manifest["embedding"],
                json.loads(file.read(VOCABULARY)),
                safetensors.numpy.load(file.read(VECTORS)),
            )
            self._session = onnxruntime.InferenceSession(
                file.read(NETWORK),
                options,
                providers=["CPUExecutionProvider"],
                # The fused operator takes several times as long as the two that it replaces.
                disabled_optimizers=["SkipLayerNormFusion"],
            )
            self._make_query = QueryMaker(
                _splitter(manifest["tokenizer"], path),
                manifest["window_size"],
                manifest["window_overlap"],
            )
            self._calibration = Calibration(**manifest["calibration"])
            self._search = partial(
                SEARCHES[manifest["span_decoder"]],
                max_length=max_answer_length or manifest["max_answer_length"],
            )
        self._threads = threads or os.cpu_count() or 1
        self.has_no_answer = any(out.name == "no_answer" for out in self._session.get_outputs())

    def __call__(self, examples: Sequence[Example]) -> list[Prediction]:
        return [to_prediction(ranking, self._calibration) for ranking in self.rankings(examples)]

    def rankings(self, examples: Sequence[Example], at_least: int = 1) -> list[Ranking]:
        queries = list(map(self._make_query, examples))
        jobs = [(query, window) for query in queries for window in query.windows]
        if min(self._threads, len(jobs)) > 1:
            with ThreadPoolExecutor(self._threads) as pool:
                results = iter(list(pool.map(self._read, jobs)))
        else:
            results = map(self._read, jobs)
        rankings = []
        for query in queries:
            logits, attention = zip(*islice(results, len(query.windows)), strict=True)
            rankings.append(rank(query, logits, self._search, attention, at_least))
        return rankings

    def _read(self, job: tuple[Query, Window]) -> tuple[WindowLogits, Scores | None]:
        query, window = job
        passage, question = query.window_words(window), query.question.words
        arrays: list[Any] = [*self._lexicon(passage), *self._lexicon(question)]
        inputs = {name: array[None] for name, array in zip(INPUTS, arrays, strict=True)}
        start, end, attention, *no_answer = (out[0] for out in self._session.run(None, inputs))
        logits = WindowLogits(start, end, *map(float, no_answer))
        return logits, attention if query.example.details else None


def _splitter(settings: Mapping[str, Any], path: FilePath) -> Splitter:
    if settings["type"] == "unicode_words":
        return split_words
    try:
        import spacy
    except ImportError:
        raise InputError(f"{path}: this model splits words with spaCy: pip install spacy") from None
    # spaCy would import a dotted language as a module.
    if not settings["language"].isalpha():
        raise ValueError(f"{settings['language']} is not a language")
    language = spacy.blank(settings["language"])
    language.max_length = MAX_PASSAGE_CHARACTERS
    return lambda text: [
        (token.text, (token.idx, token.idx + len(token)))
        for token in language(text)
        if not token.is_space
    ]
