"""Sixty-four signed bytes that the compiled loops handle at once, in whatever vector registers the processor has."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 64
_BYTES = ir.VectorType(ir.IntType(8), LANES)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _BYTES)


_LANES = _Lanes()


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, _BYTES.as_pointer()), [arguments[1]])


def _load(typing_context: Any, rows: Any, row: Any) -> Any:
    """A row of a contiguous array of shape (n, `LANES`). The index is not checked."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=1, typ=_BYTES)

    return _LANES(rows, types.intp), generate


def _store(typing_context: Any, rows: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=1)
        return context.get_dummy_value()

    return types.none(rows, types.intp, _LANES), generate


def _lane_by_lane(name: str) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_BYTES, [_BYTES, _BYTES])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}i8"), arguments)

    def typed(typing_context: Any, a: Any, b: Any) -> Any:
        return _LANES(_LANES, _LANES), generate

    return typed


load, store = intrinsic(_load), intrinsic(_store)
add, larger = intrinsic(_lane_by_lane("sadd.sat")), intrinsic(_lane_by_lane("smax"))  # a sum stops at -128 and 127


def _prefetch(typing_context: Any, rows: Any, row: Any) -> Any:
    """Begin to bring such a row into the cache. It may lie beyond the array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, number = _address(context, builder, signature, arguments), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        for_reading, keep_close, as_data = number(0), number(3), number(1)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, keep_close, as_data])
        return context.get_dummy_value()

    return types.none(rows, types.intp), generate


prefetch = intrinsic(_prefetch)
