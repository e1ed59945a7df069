"""Times whole processes in turns: isomer beside mlir-opt, and beside itself on ten times the input."""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tools import ISOMER, ROOT, generate, isomer

Command = Sequence[str | Path]


def measure(command: Command) -> tuple[float, int]:
    """The seconds and the peak bytes of one run."""
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        # A child of this process would start out as large as it is.
        subprocess.run(["/usr/bin/time", "-f", "%M", "-o", report.name, *command], check=True)
        return time.perf_counter() - start, 1024 * int(report.read())


def ratios(ours: Command, theirs: Command, runs: int) -> str:
    pairs = [(measure(ours), measure(theirs)) for _ in range(runs)]
    return " | ".join(f"{statistics.median(a[part] / b[part] for a, b in pairs):.2f}" for part in (0, 1))


def arith_ops(path: str) -> int:
    return len(re.findall(rb"arith\.(?!constant)", Path(path).read_bytes()))


def against_mlir_opt() -> None:
    print("| Ops | Time | Memory | Ops left |\n|---:|---:|---:|---:|")
    for ops in (1_000, 10_000, 100_000, 1_000_000):
        Path("in.mlir").write_text(generate("arith", 1, 1, ops))
        ours = [ISOMER, "opt", "in.mlir", "-o", "ours.mlir"]
        theirs = ["mlir-opt", "--canonicalize", "--cse", "in.mlir", "-o", "theirs.mlir"]
        figures = ratios(ours, theirs, 9 if ops < 500_000 else 3)
        print(
            f"| {ops:,} | {figures} | {arith_ops('ours.mlir') / arith_ops('theirs.mlir'):.3f} |", flush=True
        )


def write(name: str, text: str) -> str:
    Path(name).write_text(text)
    return name


def edited_copy(file: str, addition: str) -> Command:
    copy = Path(shutil.copytree(ROOT / "rules", tempfile.mkdtemp(dir="."), dirs_exist_ok=True))
    (copy / file).write_text((copy / file).read_text() + addition)
    return [copy, "--no-builtin-rules"]


def against_pdll() -> None:
    """From an edited rule to its result, beside one PDLL pattern."""
    source = write(
        "edit.mlir", "func.func @f(%x: i32) -> i32 { %0 = arith.andi %x, %x : i32  return %0 : i32 }"
    )
    pattern = write("edit.pdll", "Pattern => replace op<arith.andi>(x: Value, x) with x;")
    own = write("edit.rules", "import arith;\nrule repeated: arith.andi(x, x) ==> x;")
    loaded: dict[str, Command] = {
        "one rule": [own],
        "all rules, with a new arith rule": edited_copy("arith/bits.rules", "rule r: arith.ori(x, x) => x;"),
        "all rules, with a new tfl rule": edited_copy("tfl/layout.rules", "rule r: tfl.floor(x) => x;"),
        "all rules, with a new function": edited_copy("tfl/layout.rules", "fn f() -> int => 1;"),
    }
    theirs = ["sh", "-c", f"mlir-pdll -x mlir {pattern} | mlir-opt --convert-pdl-to-pdl-interp -o /dev/null"]
    print("\n| Beside PDLL, isomer loads | Time | Memory |\n|---|---:|---:|")
    for name, rules in loaded.items():
        ours: Command = [ISOMER, "opt", source, "-o", "/dev/null", "--rules", *rules]
        print(f"| {name} | {ratios(ours, theirs, 21)} |")


def with_ops(scale: int) -> Command:
    return ["opt", write(f"ops{scale}.mlir", generate("arith", 1, 1, 100_000 * scale))]


def with_functions(scale: int) -> Command:
    return ["opt", write(f"functions{scale}.mlir", generate("arith", 1, 1000 * scale, 50))]


def many_rules(scale: int) -> str:
    """Rules that are all tried on every product with a constant."""
    rules = (
        f"rule r{n}: arith.muli(x, splat({n})) ==> arith.addi(x, arith.muli(x, full({n - 1}, x)));\n"
        for n in range(10_000, 10_000 + 300 * scale)
    )
    return write(f"many{scale}.rules", "import arith;\n" + "".join(rules))


def with_rules(scale: int) -> Command:
    return ["opt", write("rules.mlir", generate("arith", 1, 1, 100_000)), "--rules", many_rules(scale)]


def with_tool(scale: int) -> Command:
    return ["opt", write(f"via{scale}.mlir", generate("arith", 1, 1, 10_000 * scale)), "--via", "mlir-opt"]


def with_lowering(scale: int) -> Command:
    ty, count = "tensor<8x8xf32>", 500 * scale
    layers = "".join(
        f"%y{n} = stablehlo.dot_general %x{n}, %w, contracting_dims = [1] x [0] : ({ty}, {ty}) -> {ty}\n"
        f"%x{n + 1} = stablehlo.tanh %y{n} : {ty}\n"
        for n in range(count)
    )
    text = f"func.func @main(%x0: {ty}, %w: {ty}) -> {ty} {{\n{layers}return %x{count} : {ty}\n}}"
    return ["opt", write(f"layers{scale}.mlir", text), "--lower-to", "tfl"]


def with_import(scale: int) -> Command:
    ops = "".join(
        f'def Op{n} : Op<Big, "op{n}"> {{ let arguments = (ins I32:$x, I64Attr:$n);'
        ' let results = (outs I32:$y); let assemblyFormat = "$x attr-dict"; }\n'
        for n in range(300 * scale)
    )
    head = 'include "mlir/IR/OpBase.td"\ndef Big : Dialect { let name = "big"; }\n'
    return ["import", write(f"Big{scale}.td", head + ops)]


def with_formatting(scale: int) -> Command:
    return ["fmt", many_rules(scale)]


def with_weights(scale: int) -> Command:
    """A .tflite of 100 MB for each unit of scale, in which every matrix has a scale to absorb."""
    rng = np.random.default_rng(0)
    row, square = "tensor<1x1620xf32>", "tensor<1620x1620xf32>"
    none = 'fused_activation_function = "NONE"'
    with open("weights.mlir", "w") as text:
        text.write(f"func.func @main(%x0: {row}) -> {row} {{\n")
        text.write(
            f'%none = "tfl.no_value"() {{value}} : () -> none\n%s = arith.constant dense<0.5> : {row}\n'
        )
        for n in range(10 * scale):
            weights = rng.uniform(0.01, 1, 1620 * 1620).astype(np.float32).tobytes().hex()
            text.write(f"""
                %w{n} = arith.constant dense<"0x{weights}"> : {square}
                %y{n} = "tfl.fully_connected"(%x{n}, %w{n}, %none) {{{none}, keep_num_dims = false,
                  weights_format = "DEFAULT"}} : ({row}, {square}, none) -> {row}
                %z{n} = tfl.mul %y{n}, %s {{{none}}} : {row}
                %x{n + 1} = "tfl.tanh"(%z{n}) : ({row}) -> {row}""")
        text.write(f"\nreturn %x{10 * scale} : {row}\n}}\n")
    isomer("print", "weights.mlir", "-o", f"weights{scale}.tflite")
    os.remove("weights.mlir")
    return ["opt", f"weights{scale}.tflite"]


def against_itself() -> None:
    print("\n| Ten times the | Seconds before | Time | Memory |\n|---|---:|---:|---:|")
    inputs: dict[str, Callable[[int], Command]] = {
        "ops (100,000)": with_ops,
        "functions (1,000)": with_functions,
        "loaded rules (300)": with_rules,
        "weights (100 MB)": with_weights,
        "ops through `--via mlir-opt` (10,000)": with_tool,
        "ops for `--lower-to tfl` (1,000)": with_lowering,
        "ops for `import` (300)": with_import,
        "rules for `fmt` (300)": with_formatting,
    }
    for name, arguments in inputs.items():
        output = [] if arguments is with_formatting else ["-o", "/dev/null"]
        large, small = ([ISOMER, *arguments(scale), *output] for scale in (10, 1))
        print(f"| {name} | {measure(small)[0]:.3f} | {ratios(large, small, 3)} |", flush=True)
    _, peak = measure([ISOMER, "opt", "weights10.tflite", "-o", "out.tflite"])
    print(
        f"\nPeak memory on 1 GB of weights: {peak / os.path.getsize('weights10.tflite'):.2f} times the file"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        against_mlir_opt()
        against_pdll()
        against_itself()
