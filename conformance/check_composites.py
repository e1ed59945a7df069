"""--outline-composites finds every spelling of GELU and no near miss, and StableHLO's interpreter agrees."""

import itertools
import math
import sys
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from hlo import interpret
from tools import isomer

# An expression is "x", a number, or an op with its operands.
Expression: TypeAlias = "str | float | tuple[Expression, ...]"

INPUT = np.linspace(-6, 6, 16, dtype=np.float32)
TYPE = f"tensor<{INPUT.size}xf32>"
ROOT_TWO = math.sqrt(2)


def orders(op: str, a: Expression, b: Expression) -> list[Expression]:
    return [(op, a, b), (op, b, a)]


def scaled(x: Expression, divisor: float) -> list[Expression]:
    return [*orders("multiply", x, 1 / divisor), ("divide", x, divisor)]


def gates(root: float, sign: int) -> Iterator[Expression]:
    """The spellings of 1 + erf(sign * x / root)."""
    for argument, erf in itertools.product(scaled("x", sign * root), ["erf", "call"]):
        yield from orders("add", (erf, argument), 1.0)
    negations = [("negate", argument) for argument in scaled("x", sign * root)]
    for argument in [*scaled("x", -sign * root), *scaled(("negate", "x"), sign * root), *negations]:
        yield ("erfc", argument)


def products(x: Expression, gate: Expression, divisor: float) -> Iterator[Expression]:
    """The spellings of x * gate / divisor."""
    for a, b, c in itertools.permutations([x, gate, 1 / divisor]):
        yield from orders("multiply", ("multiply", a, b), c)
    for a, b in itertools.permutations([x, gate]):
        yield from orders("multiply", ("divide", a, divisor), b)
        yield ("divide", ("multiply", a, b), divisor)


def spellings(
    root: float = ROOT_TWO, sign: int = 1, divisor: float = 2, x: Expression = "x"
) -> list[Expression]:
    return [whole for gate in gates(root, sign) for whole in products(x, gate, divisor)]


def program(expressions: list[Expression], has_calls: bool = True) -> str:
    """A function that returns each expression of its own argument, with constants as JAX writes them."""
    lines: list[str] = []

    def emit(line: str) -> str:
        lines.append(f"%{len(lines)} = {line}")
        return f"%{len(lines) - 1}"

    def value(expression: Expression, x: str) -> str:
        if isinstance(expression, str):
            return x
        if not isinstance(expression, tuple):
            scalar = emit(f"stablehlo.constant dense<{expression:.9e}> : tensor<f32>")
            return emit(f"stablehlo.broadcast_in_dim {scalar}, dims = [] : (tensor<f32>) -> {TYPE}")
        op, operands = expression[0], ", ".join([value(operand, x) for operand in expression[1:]])
        if op == "call" and has_calls:
            return emit(f"stablehlo.custom_call @mhlo.erf({operands}) : ({TYPE}) -> {TYPE}")
        if op in ("call", "erf", "erfc"):
            return emit(f"chlo.{'erf' if op == 'call' else op} {operands} : {TYPE} -> {TYPE}")
        return emit(f"stablehlo.{op} {operands} : {TYPE}")

    results = ", ".join([value(expression, f"%x{index}") for index, expression in enumerate(expressions)])
    arguments = ", ".join(f"%x{index}: {TYPE}" for index in range(len(expressions)))
    types = ", ".join([TYPE] * len(expressions))
    return "\n".join(
        [f"func.func @main({arguments}) -> ({types}) {{", *lines, f"return {results} : {types}", "}"]
    )


def main() -> int:
    gelus = spellings()
    outlined = isomer("opt", "--outline-composites", stdin=program(gelus))
    found = outlined.count('stablehlo.composite "odml.internal.gelu"')
    # The interpreter has no kernel for the custom call.
    inputs = [INPUT] * len(gelus)
    expected = np.array(interpret(program(gelus, has_calls=False), inputs))
    error = float(np.abs(np.array(interpret(outlined, inputs)) - expected).max())

    misses = spellings(root=1.414) + spellings(sign=-1) + spellings(divisor=4) + spellings(x=("abs", "x"))
    mistaken = isomer("opt", "--outline-composites", stdin=program(misses)).count("stablehlo.composite")
    print(f"{found} of {len(gelus)} spellings outlined, greatest error {error:.1e}")
    print(f"{mistaken} of {len(misses)} near misses outlined")
    return found != len(gelus) or not error < 2e-6 or mistaken > 0


if __name__ == "__main__":
    sys.exit(main())
