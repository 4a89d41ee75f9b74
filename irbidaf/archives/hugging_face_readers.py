"""Opens a Hugging Face question-answering model as a rereader."""

from pathlib import Path

from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models.archival import Archive

from irbidaf.data.dataset_reader import ExtractiveQaReader
from irbidaf.data.tokenizers import UnicodeWordTokenizer
from irbidaf.errors import InputError
from irbidaf.models.rereader import Rereader
from irbidaf.runtime.export_file import model_path

# Windows of so many words fit into 512 pieces, unless the words average two pieces each.
_WINDOW_SIZE, _WINDOW_OVERLAP = 250, 64


def trained_rereader(name: str) -> Rereader:
    """`name` is a model's on the hub, or its folder."""
    path = Path(model_path(name))
    rereader = Rereader(Vocabulary(), str(path) if path.is_dir() else name)
    if not rereader.transformer.has_trained_head:
        raise InputError(
            f"{name}: this model was not trained to answer questions; train it first, as the "
            "model.pretrained_file of the config `rereader`"
        )
    return rereader.eval()


def as_archive(name: str) -> Archive:
    """The model with no first look, so that it reads every window whole."""
    reader = ExtractiveQaReader(UnicodeWordTokenizer(), {}, _WINDOW_SIZE, _WINDOW_OVERLAP)
    return Archive(trained_rereader(name), Params({}), reader, reader, meta=None)
