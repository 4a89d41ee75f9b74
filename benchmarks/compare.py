"""Trains configs on an equal budget, small and on the fast schedule, and prints their scores.

The budget is a number of batches, so that a faster machine does not train for longer. Run the same
command again to go on where it stopped. A config that fails, as when its files cannot be had, is
marked as not run.
"""

import argparse
import json
import os
import sys
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.common import BIN, measure, print_header, print_row
from irbidaf.runs.folder import is_finished

_FOLDER = Path(__file__).parents[1] / "training_config"
_SMALL = """local fast = import {fast};
(import {config}) + {{
  hidden_size:: {hidden_size},
  data_loader: fast.data_loader + {{ batches_per_epoch: {batches} }},
  trainer: fast.trainer + {{ num_epochs: 1 }},
  pytorch_seed: {seed},
  numpy_seed: {seed},
  random_seed: {seed},
}} + ({overlay})
"""
# These differ from another config in their vectors alone, so no others can stand in.
_ABOUT_VECTORS = ("ablations/fasttext_", "ablations/glove_")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("train", metavar="TRAIN", help="the training data")
    add("dev", metavar="DEV", help="scored after training, and used for nothing else")
    add("configs", metavar="CONFIG", nargs="+", help="names, such as ablations/selu")
    add("--vectors", help="word vectors, in place of each config's own")
    add("--batches", type=int, default=1000, help="the budget, in batches of 64 (1000)")
    add("--hidden-size", type=int, default=48)
    add("--overlay", metavar="JSONNET", default="{}", help="an object to lay over every config")
    add("--seeds", type=int, nargs="+", default=[0])
    add("--runs", type=Path, default=Path("runs/compare"), help="where the runs are kept")
    options = parser.parse_args()
    if unknown := [name for name in options.configs if not _path(name).is_file()]:
        parser.error(f"no such config in {_FOLDER}: {', '.join(unknown)}")
    _keep_to_one_budget(options, parser)
    print_header(["Config", "Seed", "EM", "F1", "CPU-minutes"])
    failures = []
    for name, seed in product(options.configs, options.seeds):
        try:
            result = _result(name, seed, options)
        except SystemExit as failure:
            failures.append(f"\n{name} was not run:\n{failure}")
            print_row(name, seed, "not run", "", "")
        else:
            scores = (f"{100 * result[key]:.1f}" for key in ("em", "f1"))
            print_row(name, seed, *scores, result["minutes"])
    if failures:
        sys.exit("\n".join(failures))


def _path(name: str) -> Path:
    return _FOLDER / f"{name}.jsonnet"


def _keep_to_one_budget(options: argparse.Namespace, parser: argparse.ArgumentParser) -> None:
    """Runs made with other settings must not get into the table."""
    keys = ("train", "dev", "vectors", "batches", "hidden_size", "overlay")
    settings, path = json.dumps({key: vars(options)[key] for key in keys}), options.runs / "budget"
    begun = any(map(_has_weights, options.runs.glob("*")))
    if begun and path.exists() and path.read_text() != settings:
        parser.error(f"{options.runs} holds runs with {path.read_text()}; choose other --runs")
    options.runs.mkdir(parents=True, exist_ok=True)
    path.write_text(settings)


def _has_weights(run: Path) -> bool:
    return any(run.glob("*.th")) or (run / "model.tar.gz").exists()


def _result(name: str, seed: int, options: argparse.Namespace) -> dict[str, Any]:
    run = options.runs / f"{name.replace('/', '-')}-{seed}"
    config, cost, scores = (Path(f"{run}.{ending}") for ending in ("jsonnet", "minutes", "json"))
    if not scores.exists() and not is_finished(run):
        paths = {"fast": _path("fast"), "config": _path(name)}
        quoted = {key: json.dumps(os.fspath(path)) for key, path in paths.items()}
        config.write_text(_SMALL.format(**vars(options), **quoted, seed=seed))
        replaced = options.vectors and not name.startswith(_ABOUT_VECTORS)
        resumed, vectors = _has_weights(run), ["--vectors", options.vectors] if replaced else []
        cost.write_text("interrupted")  # the time of an earlier part is lost
        spent = measure(
            BIN / "irbidaf", "train", config, "--train", options.train, "--run", run, *vectors
        )
        if not resumed:
            cost.write_text(f"{spent.cpu / 60:.1f}")
    if not scores.exists():
        output = ["--output-file", run / "dev.json", "--include-package", "irbidaf"]
        measure(BIN / "allennlp", "evaluate", run / "model.tar.gz", options.dev, *output)
        (run / "dev.json").replace(scores)
        for checkpoint in run.glob("*.th"):  # each holds the word vectors, and the archive suffices
            checkpoint.unlink()
    return json.loads(scores.read_text()) | {"minutes": cost.read_text()}


if __name__ == "__main__":
    main()
