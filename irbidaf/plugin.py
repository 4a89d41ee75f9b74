"""Registers every part with AllenNLP. Name `irbidaf.plugin` in an `.allennlp_plugins` file.

AllenNLP imports only the module that such a file names, and `irbidaf` itself imports next to
nothing.
"""

from importlib import import_module
from pkgutil import walk_packages

from irbidaf import compat, data, models, modules, predictors, runs, training

for _package in (compat, data, modules, training, models, predictors, runs):
    for _module in walk_packages(_package.__path__, f"{_package.__name__}."):
        import_module(_module.name)
