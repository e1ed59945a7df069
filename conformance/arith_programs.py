"""Seeded random functions of arith ops, with loops, branches, memory and calls.

They have no undefined behaviour and no poison. Operands come from the last few values and from a few
constants, so that rules find much to match. Divisors are often zero, behind a branch, so a division that
moves up stops the run.
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager

INTEGERS = ["i1", "i8", "i32", "i64"]
TYPES = [*INTEGERS, "f32"]
CELLS = 4

SUMS = ["addi", "addi", "subi", "subi", "muli"]
LOGIC = ["andi", "ori", "xori", "xori", "maxsi", "minsi", "maxui", "minui"]
SHIFTS = ["shli", "shrsi", "shrui"]
DIVISIONS = ["divsi", "divui", "remsi", "remui", "ceildivui", "ceildivsi", "floordivsi"]
FLOAT_OPS = ["addf", "subf", "mulf", "divf", "maximumf", "minimumf"]
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_PREDICATES = [order + test for order in "ou" for test in ["eq", "ne", "lt", "le", "gt", "ge"]]
FLOATS = [
    "0.0",
    "-0.0",
    "1.0",
    "-1.0",
    "2.0",
    "0.25",
    "2.5",
    "-200.0",
    "0x7F800000",
    "0xFF800000",
    "0x7FC00000",
]

PARAMETERS = [(f"%{name}_{ty}", ty) for ty in TYPES for name in "xy"]
MEMORY = f"memref<{CELLS}xi32>"


def width(ty: str) -> int:
    return int(ty[1:])


def literal(rng: random.Random, ty: str) -> str:
    """What follows `arith.constant`."""
    if ty == "i1":
        return rng.choice(["true", "false"])
    if ty == "f32":
        return f"{rng.choice(FLOATS)} : f32"
    top = 1 << width(ty) - 1
    return (
        f"{rng.choice([0, 0, 1, -1, -1, 2, 3, 4, 7, -8, 24, top - 1, -top, rng.randrange(-top, top)])} : {ty}"
    )


class Function:
    """One function. It takes PARAMETERS and some memory, and shows values to `@observe`."""

    def __init__(self, name: str, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.values = list(PARAMETERS)
        self.used: set[str] = set()
        self.names = 0
        self.depth = 0
        # Staying with one type for a while makes longer expressions.
        self.ty = "i32"
        for _ in range(4):
            self.statements(rng.randint(4, 14))
            rng.choice([self.diamond, self.block_loop, self.observe])()
        for _ in range(3):
            self.observe()
        parameters = ", ".join(f"{value}: {ty}" for value, ty in [*PARAMETERS, ("%memory", MEMORY)])
        self.text = "\n".join([f"func.func @{name}({parameters}) {{", *self.lines, "  return", "}"])

    def name(self, sigil: str = "%") -> str:
        self.names += 1
        return f"{sigil}v{self.names}"

    def line(self, text: str) -> None:
        self.lines.append("  " * (self.depth + 1) + text)

    def define(self, text: str) -> str:
        name = self.name()
        self.line(f"{name} = {text}")
        return name

    def keep(self, value: str, ty: str) -> None:
        self.values.append((value, ty))

    def number(self, number: int, ty: str) -> str:
        return self.define(f"arith.constant {number} : {ty}")

    def recent(self, ty: str) -> str:
        values = [value for value, other in self.values if other == ty]
        value = values[-1 - min(int(self.rng.expovariate(0.9)), len(values) - 1)]
        self.used.add(value)
        return value

    def operand(self, ty: str) -> str:
        if self.rng.random() < 0.3:
            return self.define(f"arith.constant {literal(self.rng, ty)}")
        return self.recent(ty)

    @contextmanager
    def scope(self, *arguments: tuple[str, str]) -> Iterator[None]:
        outer = self.values
        self.values, self.depth = [*outer, *arguments], self.depth + 1
        yield
        self.values, self.depth = outer, self.depth - 1

    def statements(self, count: int) -> None:
        plain = [self.arithmetic] * 12 + [self.shift, self.cast, self.compare, self.select] * 2
        plain += [self.constant_division, self.flagged, self.load, self.store, self.observe]
        nested = [self.guarded_division, self.branch, self.loop] if self.depth < 3 else []
        first = len(self.values)
        for _ in range(count):
            if self.rng.random() < 0.1:
                self.ty = self.rng.choice(TYPES)
            self.rng.choice(plain + nested)()
        # Some values stay dead.
        for value, ty in self.values[first:]:
            if value not in self.used and self.rng.random() < 0.85:
                self.show(value, ty)

    # Pure ops

    def integer_type(self) -> str:
        return self.ty if self.ty in INTEGERS[1:] else "i8"

    def arithmetic(self) -> None:
        ty = self.ty
        if ty == "f32" and self.rng.random() < 0.3:
            op = self.rng.choice(["arith.negf", "arith.negf", "math.absf", "math.floor"])
            return self.keep(self.define(f"{op} {self.recent(ty)} : f32"), ty)
        op = self.rng.choice(FLOAT_OPS if ty == "f32" else self.rng.choice([SUMS, SUMS, LOGIC]))
        self.keep(self.define(f"arith.{op} {self.operand(ty)}, {self.operand(ty)} : {ty}"), ty)

    def shift(self) -> None:
        ty = self.integer_type()
        amount = self.number(self.rng.choice([0, 1, 2, 2, width(ty) // 2, width(ty) - 1]), ty)
        self.keep(self.define(f"arith.{self.rng.choice(SHIFTS)} {self.recent(ty)}, {amount} : {ty}"), ty)

    def constant_division(self) -> None:
        ty = self.integer_type()
        divisor = self.number(self.rng.choice([1, 2, 3, 4, 24, -8]), ty)
        self.keep(self.define(f"arith.{self.rng.choice(DIVISIONS)} {self.recent(ty)}, {divisor} : {ty}"), ty)

    def flagged(self) -> None:
        """Bytes do not overflow in 32 bits."""
        value = self.define(f"arith.extui {self.recent('i8')} : i8 to i32")
        for _ in range(2):
            op, flags = self.rng.choice(["addi", "muli", "shli"]), self.rng.choice(["nsw", "nuw", "nsw, nuw"])
            other = self.number(self.rng.randint(1, 8), "i32")
            value = self.define(f"arith.{op} {value}, {other} overflow<{flags}> : i32")
        self.keep(value, "i32")

    def cast(self) -> None:
        source = self.ty if self.ty in INTEGERS else self.rng.choice(INTEGERS)
        self.ty = self.rng.choice([ty for ty in TYPES if ty != source])
        if self.ty == "f32":
            op = self.rng.choice(["sitofp", "uitofp"])
        else:
            op = "trunci" if width(self.ty) < width(source) else self.rng.choice(["extsi", "extui"])
        self.keep(self.define(f"arith.{op} {self.recent(source)} : {source} to {self.ty}"), self.ty)

    def compare(self) -> None:
        op, predicates = ("cmpf", FLOAT_PREDICATES) if self.ty == "f32" else ("cmpi", PREDICATES)
        operands = f"{self.operand(self.ty)}, {self.operand(self.ty)}"
        self.keep(self.define(f"arith.{op} {self.rng.choice(predicates)}, {operands} : {self.ty}"), "i1")

    def select(self) -> None:
        operands = f"{self.recent('i1')}, {self.operand(self.ty)}, {self.operand(self.ty)}"
        self.keep(self.define(f"arith.select {operands} : {self.ty}"), self.ty)

    # Effects

    def cell(self) -> str:
        return f"%memory[{self.number(self.rng.randrange(CELLS), 'index')}] : {MEMORY}"

    def load(self) -> None:
        self.keep(self.define(f"memref.load {self.cell()}"), "i32")

    def store(self) -> None:
        self.line(f"memref.store {self.recent('i32')}, {self.cell()}")

    def observe(self) -> None:
        ty = self.rng.choice([self.ty, self.ty, "i1"])
        self.show(self.recent(ty), ty)

    def show(self, value: str, ty: str) -> None:
        self.line(f"func.call @observe_{ty}({value}) : ({ty}) -> ()")

    # Control flow

    def body(self, ty: str, *arguments: tuple[str, str], ending: str = "scf.yield {} : {}") -> None:
        with self.scope(*arguments):
            self.statements(self.rng.randint(0, 5))
            self.line(ending.format(self.recent(ty), ty))

    def guarded_division(self) -> None:
        ty = self.integer_type()
        dividend, divisor, op = self.recent(ty), self.recent(ty), self.rng.choice(DIVISIONS)
        is_safe = self.define(f"arith.cmpi sgt, {divisor}, {self.number(0, ty)} : {ty}")
        result = self.define(f"scf.if {is_safe} -> {ty} {{")
        self.body(ty, (self.define(f"arith.{op} {dividend}, {divisor} : {ty}"), ty))
        self.line("} else {")
        self.body(ty)
        self.line("}")
        self.keep(result, ty)

    def branch(self) -> None:
        ty = self.ty
        result = self.define(f"scf.if {self.recent('i1')} -> {ty} {{")
        self.body(ty)
        self.line("} else {")
        self.body(ty)
        self.line("}")
        self.keep(result, ty)

    def loop(self) -> None:
        ty, carried = self.ty, self.name()
        low, high, step = (self.number(number, "i32") for number in [0, self.rng.randrange(4), 1])
        counter = self.name()
        steps = f"{counter} = {low} to {high} step {step}"
        result = self.define(f"scf.for {steps} iter_args({carried} = {self.recent(ty)}) -> {ty} : i32 {{")
        self.body(ty, (counter, "i32"), (carried, ty))
        self.line("}")
        self.keep(result, ty)

    def diamond(self) -> None:
        ty, result = self.ty, self.name()
        left, right, join = (self.name("^") for _ in range(3))
        self.line(f"cf.cond_br {self.recent('i1')}, {left}, {right}")
        for side in (left, right):
            self.lines.append(f"{side}:")
            self.body(ty, ending=f"cf.br {join}({{}} : {{}})")
        self.lines.append(f"{join}({result}: {ty}):")
        self.keep(result, ty)

    def block_loop(self) -> None:
        ty, counter, carried = self.ty, self.name(), self.name()
        head, after = self.name("^"), self.name("^")
        self.line(f"cf.br {head}({self.number(3, 'i32')}, {self.recent(ty)} : i32, {ty})")
        self.lines.append(f"{head}({counter}: i32, {carried}: {ty}):")
        self.values += [(counter, "i32"), (carried, ty)]
        self.statements(self.rng.randint(1, 8))
        left = self.define(f"arith.subi {counter}, {self.number(1, 'i32')} : i32")
        again = self.define(f"arith.cmpi ne, {left}, {self.number(0, 'i32')} : i32")
        self.line(f"cf.cond_br {again}, {head}({left}, {self.recent(ty)} : i32, {ty}), {after}")
        self.lines.append(f"{after}:")
