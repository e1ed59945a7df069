"""Usage: check_arith_programs.py [FIRST_SEED [SEEDS]]

Random arith programs print the same under mlir-runner before and after isomer, and keep their effects in
order.
"""

import random
import re
import sys

from arith_programs import CELLS, MEMORY, PARAMETERS, Function, literal
from tools import ToolError, isomer, mlir_opt, run

FUNCTIONS = 20
RUNS = 6

# Not --arith-expand, whose minimumf and maximumf do not order the zeros.
LOWERING = [
    "--convert-scf-to-cf",
    "--convert-arith-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]

# Each observed value is mixed into a trace, so the trace depends on their order and number.
OBSERVERS = """
memref.global "private" @trace : memref<i64> = dense<0>

func.func @observe_i64(%x: i64) {
  %trace = memref.get_global @trace : memref<i64>
  %odd = arith.constant 6364136223846793005 : i64
  %half = arith.constant 29 : i64
  %old = memref.load %trace[] : memref<i64>
  %sum = arith.addi %old, %x : i64
  %spread = arith.muli %sum, %odd : i64
  %high = arith.shrui %spread, %half : i64
  %new = arith.xori %spread, %high : i64
  memref.store %new, %trace[] : memref<i64>
  return
}

func.func @observe_f32(%x: f32) {
  %is_nan = arith.cmpf uno, %x, %x : f32
  %bits = arith.bitcast %x : f32 to i32
  %any_nan = arith.constant -1 : i32
  %seen = arith.select %is_nan, %any_nan, %bits : i32
  func.call @observe_i32(%seen) : (i32) -> ()
  return
}
""" + "".join(
    f"""
func.func @observe_{ty}(%x: {ty}) {{
  %wide = arith.extui %x : {ty} to i64
  func.call @observe_i64(%wide) : (i64) -> ()
  return
}}
"""
    for ty in ["i1", "i8", "i32"]
)

PRINTER = """
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%llx\\0A\\00")

func.func @print_trace() {
  %trace = memref.get_global @trace : memref<i64>
  %value = memref.load %trace[] : memref<i64>
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %value) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  return
}
"""


def driver(rng: random.Random) -> str:
    """Runs each function on the same arguments and memory, and prints a line for it."""
    lines = [f"%memory = memref.alloca() : {MEMORY}", "%zero = arith.constant 0 : i32"]
    lines += [f"%cell{cell} = arith.constant {cell} : index" for cell in range(CELLS)]
    lines += [f"memref.store %zero, %memory[%cell{cell}] : {MEMORY}" for cell in range(CELLS)]
    for turn in range(RUNS):
        lines += [f"{name}_{turn} = arith.constant {literal(rng, ty)}" for name, ty in PARAMETERS]
    types = ", ".join(ty for _, ty in PARAMETERS)
    for function in range(FUNCTIONS):
        for turn in range(RUNS):
            arguments = ", ".join(f"{name}_{turn}" for name, _ in PARAMETERS)
            lines.append(f"func.call @f{function}({arguments}, %memory) : ({types}, {MEMORY}) -> ()")
        for cell in range(CELLS):
            lines.append(f"%f{function}_{cell} = memref.load %memory[%cell{cell}] : {MEMORY}")
            lines.append(f"func.call @observe_i32(%f{function}_{cell}) : (i32) -> ()")
        lines.append("func.call @print_trace() : () -> ()")
    return "\n".join(["func.func @main() {", *lines, "return", "}"])


def traces(program: str) -> list[str]:
    return run(
        "mlir-runner", "-O0", "--entry-point-result=void", stdin=mlir_opt(*LOWERING, stdin=program)
    ).split()


def effects(functions: str) -> list[str]:
    return re.findall(r"memref\.load|memref\.store|call @\w+", functions)


def pure_ops(functions: str) -> int:
    return len(re.findall(r"= (?:arith|math)\.(?!constant)", functions))


def check(seed: int) -> tuple[int, int]:
    """The number of pure ops before and after."""
    rng = random.Random(seed)
    before = "\n".join(Function(f"f{number}", rng).text for number in range(FUNCTIONS)) + OBSERVERS
    after = isomer("opt", "--rewrite", stdin=before).strip().removeprefix("module {").removesuffix("}")
    # A branch that is never taken may go, with its effects.
    remaining = iter(effects(before))
    if not all(effect in remaining for effect in effects(after)):
        sys.exit(f"seed {seed}: loads, stores or calls were added or reordered")
    rest = PRINTER + driver(rng)
    expected, actual = traces(before + rest), traces(after + rest)
    if len(expected) != FUNCTIONS:
        sys.exit(f"seed {seed}: the input printed {len(expected)} lines")
    for function, (want, got) in enumerate(zip(expected, actual, strict=True)):
        if want != got:
            sys.exit(f"seed {seed}: @f{function} computes something else")
    return pure_ops(before), pure_ops(after)


def main(first_seed: int = 0, seeds: int = 10) -> None:
    before, after = 0, 0
    for seed in range(first_seed, first_seed + seeds):
        try:
            old, new = check(seed)
        except ToolError as error:
            sys.exit(f"seed {seed}: {error}")
        before, after = before + old, after + new
    print(f"{seeds * FUNCTIONS} functions compute the same, with {after} of their {before} pure ops")
    if after >= before:
        sys.exit("nothing was optimized")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
