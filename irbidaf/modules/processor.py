"""What this machine's processor is good at."""

from functools import cache

import torch


@cache
def has_native_bfloat16() -> bool:
    """True from Intel's Sapphire Rapids and AMD's Zen 4 on."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
