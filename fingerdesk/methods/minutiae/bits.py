"""Bit counting for the compiled loops."""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _count_ones(typing_context: Any, word: Any) -> Any:
    """The number of set bits in a 64-bit word, as the processor's own instruction."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


count_ones = intrinsic(_count_ones)
