"""Gives back the three things that AllenNLP's tokenizer uses and transformers 5 has dropped."""

from typing import Any

from allennlp.common import cached_transformers

_get_stock_tokenizer = cached_transformers.get_tokenizer


def _add_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
    probe = tokenizer("a", return_special_tokens_mask=True)
    special, probe_ids = probe["special_tokens_mask"], probe["input_ids"]
    before, after = special.index(0), len(special) - special[::-1].index(0)
    return probe_ids[:before] + ids + probe_ids[after:]


def _get_tokenizer(model_name: str, **kwargs: Any) -> Any:
    kwargs.pop("add_special_tokens", None)
    tokenizer = _get_stock_tokenizer(model_name, **kwargs)
    kind = type(tokenizer)
    if not hasattr(kind, "encode_plus"):
        kind.encode_plus = kind.__call__
    if not hasattr(kind, "build_inputs_with_special_tokens"):
        kind.build_inputs_with_special_tokens = _add_special_tokens
    return tokenizer


cached_transformers.get_tokenizer = _get_tokenizer
