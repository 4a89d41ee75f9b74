"""The shipped configs, made small and pointed at local files."""

import json
from pathlib import Path

from allennlp.common.params import evaluate_snippet

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "training_config"
SAMPLE = ROOT / "fixtures" / "sample"
NAMES = sorted(str(path.relative_to(FOLDER).with_suffix("")) for path in FOLDER.rglob("*.jsonnet"))


def evaluate(name, overlay="{}"):
    snippet = f"(import '{name}.jsonnet') + {overlay}"
    return json.loads(evaluate_snippet(str(FOLDER / "snippet"), snippet))


def with_local_files(node, files):
    """`files` has the keys to change in each type of part."""
    if isinstance(node, list):
        return [with_local_files(child, files) for child in node]
    if not isinstance(node, dict):
        return node
    changes = files.get(node.get("type"), {})
    changed = node | {key: value for key, value in changes.items() if key in node}
    return {key: with_local_files(child, files) for key, child in changed.items()}
