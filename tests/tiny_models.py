"""Stand-ins for pretrained files, with random weights, in the formats of the real ones."""

import json
import string
from pathlib import Path

import h5py
import numpy as np
import torch
from transformers import BertConfig, BertModel, BertTokenizer

WIDTH = 16


def make_bert(folder, words=(), kind=BertModel, width=WIDTH, layers=1):
    characters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *string.punctuation]
    pieces += [f"##{character}" for character in characters] + ["##ing", "##ed"]
    pieces = list(dict.fromkeys([*pieces, *(word.lower() for word in words)]))
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=width,
    )
    kind(config).save_pretrained(folder)
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)


def make_elmo(folder):
    """Gives the paths of the options and of the weights."""
    projection, cell, filters, character_size = 4, 8, [[1, 4], [2, 4]], 4
    options = {
        "lstm": {
            "projection_dim": projection,
            "dim": cell,
            "n_layers": 2,
            "cell_clip": 3,
            "proj_clip": 3,
            "use_skip_connections": True,
        },
        "char_cnn": {
            "embedding": {"dim": character_size},
            "filters": filters,
            "n_highway": 1,
            "n_characters": 262,
            "max_characters_per_token": 50,
            "activation": "relu",
        },
    }
    shapes = {
        "char_embed": (261, character_size),
        "CNN_proj/W_proj": (8, projection),
        "CNN_proj/b_proj": (projection,),
    }
    for number, (width, count) in enumerate(filters):
        shapes[f"CNN/W_cnn_{number}"] = (1, width, character_size, count)
        shapes[f"CNN/b_cnn_{number}"] = (count,)
    for part in ("transform", "carry"):
        shapes |= {f"CNN_high_0/W_{part}": (8, 8), f"CNN_high_0/b_{part}": (8,)}
    for direction, layer in np.ndindex(2, 2):
        prefix = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell/"
        shapes[prefix + "W_0"] = (2 * projection, 4 * cell)
        shapes[prefix + "B"] = (4 * cell,)
        shapes[prefix + "W_P_0"] = (cell, projection)
    paths, generator = (
        (Path(folder, "options.json"), Path(folder, "elmo.hdf5")),
        np.random.default_rng(0),
    )
    paths[0].write_text(json.dumps(options))
    with h5py.File(paths[1], "w") as file:
        for name, shape in shapes.items():
            file[name] = generator.normal(0, 0.4, shape).astype("float32")
    return tuple(map(str, paths))
