"""Counters that threads share inside a kernel, where the GIL is too slow to order them."""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _address(context: Any, builder: Any, array: Any, arguments: Any) -> Any:
    data = context.make_array(array)(context, builder, arguments[0]).data
    return builder.gep(data, [arguments[1]])


def _read(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_address(context, builder, array, arguments), "seq_cst", 8)

    return types.int64(array, types.intp), generate


def _advance(typing_context: Any, array: Any, index: Any, seen: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, old = _address(context, builder, array, arguments), arguments[2]
        outcome = builder.cmpxchg(address, old, builder.add(old, old.type(1)), "seq_cst")
        return builder.extract_value(outcome, 1)

    return types.boolean(array, types.intp, types.int64), generate


def _add_one(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, one = _address(context, builder, array, arguments), arguments[1].type(1)
        return builder.atomic_rmw("add", address, one, "seq_cst")

    return types.int64(array, types.intp), generate


add_one: Any = intrinsic(_add_one)
"""`add_one(counters, index)`, which loses no other thread's."""
read: Any = intrinsic(_read)
"""`read(counters, index)` of an int64 array. What was written before it rose is then visible."""
advance: Any = intrinsic(_advance)
"""`advance(counters, index, seen)` adds 1 if the counter still holds `seen`, and says if it did."""
