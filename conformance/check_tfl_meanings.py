"""Runs each tfl op that has a `means` clause in LiteRT's builtin kernels, and compares with our evaluator.

The programs and our results come from `isomer verify --show`, through a rule that only holds the op.
`quantize` and `dequantize` are left out.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from compare_litert import XNNPACK_ONLY
from flatbuffer import convert, load
from tools import ISOMER, ROOT, ToolError, isolated

PROGRAMS = 12
TRIES = 100
PRELUDE = f"""import {json.dumps(str(ROOT / "rules/tfl"), ensure_ascii=False)};
dialect probe: constant tfl.pseudo_const;
op probe.keep(x): type type_of(x), means x;
"""
DECLARATION = re.compile(r"^op tfl\.(\w+)\(([^;]*?)[:\n][^;]*;", re.MULTILINE)
EXAMPLE = re.compile(r"(  func\.func @after.*?\n  \}\n)\}\n(.*?)// @before gives (.*?)\n", re.DOTALL)
# LiteRT has no scalars, vectors, 8-bit floats or empty tensors to speak of. Its quantized kernels round as
# they please, and it clamps infinities.
UNFIT = re.compile(
    r"(-> |%arg\d+: )[iufb]|vector<|[<x]0x|[*?]x|quant\.|index>|f8E|NaN|inf\b|poison|e-?[123]\d|0x[7F]F"
)
# What LiteRT's verifier demands of the operands `xs` or the result `y`, and its kernels take for granted.
DEMANDS = {
    "reshape": "rank(xs[1]) == 1 && element(xs[1]) == i32",
    "transpose": "rank(xs[1]) == 1 && element(xs[1]) == i32",
    "strided_slice": "all([type_of(x) == tensor_type([rank(xs[0])], i32) for x in xs[1..]])",
    "scatter_nd": "element(xs[0]) == i32 && type_of(xs[2]) == tensor_type([rank(y)], i32)"
    " && element(y) == f32",
    "transpose_conv": "type_of(xs[0]) == tensor_type([4], i32) && element(y) == f32 && rank(xs[3]) == 1",
    "conv_3d": "element(y) == f32 && rank(xs[2]) == 1 && size(y) > 0 && is_static(xs[0])",
    "depthwise_conv_2d": "element(y) == f32 && is_constant(xs[2]) && rank(xs[2]) == 1",
    "range": "all([type_of(x) == tensor_type([], element(y)) for x in xs]) && element(y) in [i32, f32]",
    "topk_v2": "type_of(xs[1]) == tensor_type([], i32) && size(y) > 0 && element(y) in [i32, f32]",
    "mirror_pad": "element(xs[1]) == i32 && element(y) in [i32, f32] && size(y) > size(xs[0])",
    "resize_bilinear": "type_of(xs[1]) == tensor_type([2], i32) && size(y) > 1",
    "resize_nearest_neighbor": "type_of(xs[1]) == tensor_type([2], i32) && size(y) > 1",
    "fill": "type_of(xs[0]) == tensor_type([rank(y)], i32) && type_of(xs[1]) == tensor_type([], element(y))"
    " && element(y) in [i32, f32] && size(y) > 1",
    "dequantize": "element(y) == f32",
    "custom": "element(y) == f32 && is_constant(xs[1]) && is_constant(xs[2])"
    " && shape(xs[2]) == shape(y)[3..]",
    "rank": "type_of(y) == tensor_type([], i32)",
}


def probes() -> dict[str, str]:
    """A rule for each op with a meaning."""
    found = {}
    for path in sorted(ROOT.glob("rules/tfl/*.rules")):
        for op in DECLARATION.finditer(path.read_text()):
            if re.search(r"\bmeans\b", op[0]) and not op[2].startswith(")"):
                named = "".join(f"{name}: _, " for name in re.findall(r"explicit (\w+)", op[0]))
                named += f'custom_code: "{XNNPACK_ONLY.decode()}", ' * (op[1] == "custom")
                pick = "[_]" if ") -> (" in op[0] or "} -> (" in op[0] else ""
                pattern = f"probe.keep(y @ tfl.{op[1]}(..xs) {{{named}..}}{pick})"
                found[op[1]] = f"rule {op[1]}_: {pattern} if {DEMANDS.get(op[1], 'true')} => y;\n"
    return found


def array(spelled: str) -> np.ndarray:
    items, kind = spelled.rsplit(" : ", 1)
    return np.array(json.loads(items)).reshape([int(extent) for extent in re.findall(r"(\d+)x", kind)])


def compare(function: str, comments: str, result: str) -> str:
    """The word "same", "skipped" if LiteRT does not take the program, or what LiteRT gives instead."""
    arguments = re.findall(r"// %arg\d+ = (.*)", comments)
    if "none" in arguments:
        return "skipped"
    try:
        model = convert(function.replace("@after", "@main").encode(), ".tflite")
        runner = load(model, xnnpack=XNNPACK_ONLY in model)
        for port, argument in zip(runner.get_input_details(), arguments, strict=True):
            runner.set_tensor(port["index"], array(argument).astype(port["dtype"]))
        runner.invoke()
        theirs = runner.get_tensor(runner.get_output_details()[0]["index"])
    except (RuntimeError, ValueError, ToolError) as error:
        if "panicked" in str(error):
            raise
        return "skipped"
    ours = array(result)
    if ours.shape != theirs.shape:
        return f"the shape {theirs.shape}"
    if theirs.dtype.kind != "f":
        return "same" if np.array_equal(ours, theirs) else str(theirs.tolist())
    scale = max(1.0, float(np.abs(ours).max()))
    return "same" if np.allclose(ours, theirs, rtol=1e-4, atol=1e-5 * scale) else str(theirs.tolist())


def main() -> int:
    rules = {op: rule for op, rule in probes().items() if op in sys.argv[1:] or len(sys.argv) == 1}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe").mkdir()
        Path(folder, "probe/probes.rules").write_text(PRELUDE + "".join(rules.values()))
        command = [ISOMER, "verify", "probe", "--only", "probes.rules", "--no-proofs"]
        command += ["--instances", str(TRIES * 2), "--show", str(TRIES)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    sections = dict(
        re.findall(r"^(?:\w+\.)?(\w+)_: (.*?)(?=^[\w.]+_: |\Z)", done.stdout, re.DOTALL | re.MULTILINE)
    )
    failed, total = done.returncode != 0, Counter[str]()
    print(done.stderr, end="")
    for op in rules:
        tally = Counter[str]()
        for example in EXAMPLE.finditer(sections.get(op, "")):
            if tally["same"] < PROGRAMS and not tally["different"] and not UNFIT.search(example[0]):
                verdict = isolated(compare, *example.groups()) or "skipped"
                if verdict not in ("same", "skipped"):
                    print(f"{example[0]}// LiteRT gives {verdict}")
                tally[verdict if verdict in ("same", "skipped") else "different"] += 1
        if not tally["same"] and op not in ("quantize", "dequantize"):
            print(f"tfl.{op}: no program was compared")
            failed = True
        total += tally
    print(f"{len(rules)} ops, programs: {dict(total)}")
    return int(failed or total["different"] > 0)


if __name__ == "__main__":
    sys.exit(main())
