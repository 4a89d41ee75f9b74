"""Lets AllenNLP import beside libraries that have dropped names it asks for.

The `allennlp` command imports all of AllenNLP before it looks at `--include-package`, so a .pth
file loads this module when Python starts. It does nothing until a module in `_FIXES` is imported.
The fix then lends that one module what it needs, and takes it back afterwards.
"""

import sys

TYPE_CHECKING = False  # importing `typing` would slow every start of Python
if TYPE_CHECKING:
    from contextlib import ExitStack
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


def _lend(owner: object, name: str, value: object, undo: "ExitStack") -> None:
    if not hasattr(owner, name):
        setattr(owner, name, value)
        undo.callback(delattr, owner, name)


def _lend_hub_classes(undo: "ExitStack") -> None:
    import huggingface_hub

    class Removed:
        def __init__(self, *args: object, **kwargs: object) -> None:
            raise RuntimeError("`allennlp push-to-hf` needs huggingface_hub<1")

    for name in ("HfFolder", "Repository"):
        _lend(huggingface_hub, name, Removed, undo)


def _lend_transformers_adamw(undo: "ExitStack") -> None:
    import torch
    import transformers

    class AdamW(torch.optim.AdamW):
        def __init__(self, params: "Any", correct_bias: bool = True, **kwargs: "Any") -> None:
            if not correct_bias:
                raise ValueError("correct_bias: false needs transformers<4.50")
            super().__init__(params, **kwargs)

    _lend(transformers, "AdamW", AdamW, undo)


def _lend_empty_torchvision(undo: "ExitStack") -> None:
    """AllenNLP imports torchvision at the top of modules that only its image classes use."""
    from importlib.util import find_spec
    from types import ModuleType

    if find_spec("torchvision") is not None:
        return
    for name in ("torchvision", "torchvision.ops", "torchvision.ops.boxes"):
        sys.modules[name] = ModuleType(name)
        undo.callback(sys.modules.pop, name)
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], child, sys.modules[name])


def _import_rouge_quietly(undo: "ExitStack") -> None:
    """It would download NLTK's data, and warn of pkg_resources, at the start of every command."""
    import warnings

    import nltk

    undo.enter_context(warnings.catch_warnings(action="ignore"))
    undo.callback(setattr, nltk, "download", nltk.download)
    nltk.download = lambda *args, **kwargs: False


_FIXES = {
    "allennlp.common.push_to_hf": _lend_hub_classes,
    "allennlp.training.optimizers": _lend_transformers_adamw,
    "allennlp.data.image_loader": _lend_empty_torchvision,
    "allennlp.modules.vision.grid_embedder": _lend_empty_torchvision,
    "allennlp.modules.vision.region_detector": _lend_empty_torchvision,
    "allennlp_models.rc.tools.narrativeqa": _import_rouge_quietly,
}


class _FixingFinder:
    def find_spec(self, name: str, path: "Any", target: "Any" = None) -> "ModuleSpec | None":
        if name not in _FIXES:
            return None
        from contextlib import ExitStack
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_with_fix(module: "ModuleType") -> None:
            with ExitStack() as undo:
                _FIXES[name](undo)
                execute(module)

        spec.loader.exec_module = execute_with_fix  # type: ignore[method-assign]
        return spec


sys.meta_path.insert(0, _FixingFinder())
