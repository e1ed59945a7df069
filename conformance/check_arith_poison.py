"""Usage: check_arith_poison.py [FIRST_SEED [SEEDS]]

Random functions of 4-bit integers are no less defined after isomer. No real tool shows poison, so this has an
interpreter of its own, written from the arith dialect's documentation. Arguments may be poison. Each function
also runs beside its own result: the fault to find is a value that comes to be computed by an equal but less
defined form.
"""

import operator
import random
import re
import sys
from collections.abc import Callable
from typing import NamedTuple

from tools import isomer

FUNCTIONS = 400
RUNS = 40
WIDTH = 4
TYPE = f"i{WIDTH}"
ARGUMENTS = 3

# The bits of a value, or None for poison.
Bits = int | None

# These compute the true result, from signed or unsigned operands as their names say.
OPS: dict[str, Callable[[int, int], int]] = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "shli": operator.lshift,
    "shrsi": operator.rshift,
    "shrui": operator.rshift,
    "maxsi": max,
    "maxui": max,
    "minsi": min,
    "minui": min,
    "divsi": lambda a, b: int(a / b),
    "divui": operator.floordiv,
    "remsi": lambda a, b: a - int(a / b) * b,
    "remui": operator.mod,
}
ORDERS = ["lt", "le", "gt", "ge"]
PREDICATES = ["eq", "ne", *(sign + order for sign in "su" for order in ORDERS)]


class UndefinedError(Exception):
    """The program may do anything."""


class Op(NamedTuple):
    result: str
    name: str
    operands: list[str]
    words: list[str]


def signed(bits: int) -> int:
    return bits - (bits >> WIDTH - 1 << WIDTH)


def binary(name: str, flags: list[str], a: Bits, b: Bits) -> Bits:
    is_division, is_shift = name.startswith(("div", "rem")), name.startswith("sh")
    if is_division and (not b or (name == "divsi" and signed(b) == -1 and a in (None, 1 << WIDTH - 1))):
        raise UndefinedError
    if a is None or b is None or (is_shift and b >= WIDTH):
        return None
    as_signed, as_unsigned = OPS[name](signed(a), b if is_shift else signed(b)), OPS[name](a, b)
    bits = (as_signed if name.endswith("si") else as_unsigned) % (1 << WIDTH)
    if ("nsw" in flags and as_signed != signed(bits)) or ("nuw" in flags and as_unsigned != bits):
        return None
    if "exact" not in flags:
        return bits
    rest = a % (1 << b) if is_shift else binary(name.replace("div", "rem"), [], a, b)
    return bits if rest == 0 else None


def evaluate(op: Op, operands: list[Bits]) -> Bits:
    if op.name in OPS:
        # On i1, which only logic is used for, the same arithmetic works on 0 and 1.
        return binary(op.name, op.words, *operands)
    if op.name == "constant":
        return int({"true": "1", "false": "0"}.get(op.words[0], op.words[0])) % (1 << WIDTH)
    first = operands[0]
    if first is None:
        return None
    if op.name == "select":
        return operands[2 - first]
    if op.name in ("extui", "extsi"):
        return (first if op.name == "extui" else -first) % (1 << WIDTH)
    second, predicate = operands[1], op.words[0]
    if second is None:
        return None
    pair = (signed(first), signed(second)) if predicate[0] == "s" else (first, second)
    return int(getattr(operator, predicate[-2:])(*pair))


def parse(text: str) -> tuple[list[Op], list[str]]:
    def values(line: str) -> list[str]:
        return re.findall(r"%[\w-]+", line)

    lines = re.findall(r"(%[\w-]+) = arith\.(\w+) ([^:\n]*)", text)
    ops = [Op(result, name, values(rest), re.findall(r"[%\w-]+", rest)) for result, name, rest in lines]
    return ops, values(text.split("return")[1])


def execute(parsed: tuple[list[Op], list[str]], arguments: list[Bits]) -> list[Bits]:
    values = {f"%arg{place}": bits for place, bits in enumerate(arguments)}
    for op in parsed[0]:
        values[op.result] = evaluate(op, [values[operand] for operand in op.operands])
    return [values[result] for result in parsed[1]]


def generate(rng: random.Random) -> str:
    lines: list[str] = []
    constant_share = rng.choice([0.2, 0.4])
    numbers = [f"%arg{place}" for place in range(ARGUMENTS)]
    conditions: list[str] = []

    def define(text: str) -> str:
        lines.append(f"%{len(lines)} = arith.{text}")
        return f"%{len(lines) - 1}"

    def operand() -> str:
        if rng.random() < constant_share:
            return define(f"constant {rng.choice([0, 1, 1, 2, 2, 3, -1, -1, 4, 7, -8])} : {TYPE}")
        return rng.choice(rng.choice([numbers, numbers[-2:]]))

    # With few kinds of op, the same value is often computed in several ways.
    kinds = rng.sample([*OPS, "select", "select"], rng.randint(1, 2))
    kinds += rng.choice([["addi", "addi", "subi"] * 3, ["addi", "subi", "muli"], []])
    for kind in rng.choices(kinds, k=rng.randint(4, 14)):
        if kind == "select":
            if not conditions or rng.random() < 0.5:
                conditions.append(define(f"cmpi {rng.choice(PREDICATES)}, {operand()}, {operand()} : {TYPE}"))
            numbers.append(define(f"select {rng.choice(conditions)}, {operand()}, {operand()} : {TYPE}"))
            continue
        flag = ""
        if kind in ("addi", "subi", "muli", "shli") and rng.random() < 0.2:
            flag = f"overflow<{rng.choice(['nsw', 'nuw', 'nsw, nuw'])}>"
        elif kind.startswith(("shr", "div")) and rng.random() < 0.3:
            flag = "exact"
        numbers.append(define(f"{kind} {operand()}, {operand()} {flag} : {TYPE}"))
    return function(lines, [value for value in numbers[ARGUMENTS:-1] if rng.random() < 0.15] + numbers[-1:])


def function(lines: list[str], results: list[str]) -> str:
    parameters = ", ".join(f"%arg{place}: {TYPE}" for place in range(ARGUMENTS))
    types = ", ".join([TYPE] * len(results))
    return "\n".join(
        [f"({parameters}) -> ({types}) {{", *lines, f"return {', '.join(results)} : {types}", "}"]
    )


def side_by_side(source: str, result: str) -> str:
    """One function with both forms. Every step of the first is a result, so reusing it looks free."""
    result = re.sub(r"%(?!arg)", "%new", result)
    steps = [op.result for op in parse(source)[0] if op.name not in ("cmpi", "constant")]
    return function(re.findall(r"%\S+ = .*", source + result), steps + parse(result)[1])


def optimize(functions: list[str]) -> list[str]:
    module = "\n".join(f"func.func @f{number}{text}" for number, text in enumerate(functions))
    return isomer("opt", stdin=module).split("func.func")[1:]


def compare(source: str, result: str, rng: random.Random) -> int:
    """The number of results that were poison and no longer are."""
    before, after, refined = parse(source), parse(result), 0
    for _ in range(RUNS):
        arguments = [None if rng.random() < 0.2 else rng.randrange(1 << WIDTH) for _ in range(ARGUMENTS)]
        try:
            expected = execute(before, arguments)
        except UndefinedError:
            continue
        try:
            actual = execute(after, arguments)
        except UndefinedError:
            sys.exit(f"undefined behaviour for {arguments}\n{source}\nbecame{result}")
        if any(want not in (None, got) for want, got in zip(expected, actual, strict=True)):
            sys.exit(f"{arguments} give {actual}, not {expected}\n{source}\nbecame{result}")
        refined += expected.count(None) - actual.count(None)
    return refined


def check(seed: int) -> int:
    rng = random.Random(seed)
    sources = [generate(rng) for _ in range(FUNCTIONS)]
    results = optimize(sources)
    twins = list(map(side_by_side, sources, results))
    return sum(compare(*pair, rng) for pair in zip(sources + twins, results + optimize(twins), strict=True))


def main(first_seed: int = 0, seeds: int = 10) -> None:
    refined = sum(check(seed) for seed in range(first_seed, first_seed + seeds))
    print(f"{2 * seeds * FUNCTIONS} functions are no less defined; {refined} results stopped being poison")
    if refined == 0:
        sys.exit("no rule refined anything")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
