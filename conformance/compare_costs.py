"""Holds the cost model against LiteRT's run times, op by op, and prints a Markdown table.

Usage: conformance/python litert conformance/compare_costs.py [ISOMER_FLAGS...]

Each figure is measured time over estimated cost, relative to that of a large hard_swish, which only streams
memory. A perfect model has 1 everywhere.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import litert
from tools import isomer

CHAIN = 24
NONE = 'fused_activation_function = "NONE"'
WINDOW = f'{NONE}, padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32'
CONV = f"{WINDOW}, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32"
DENSE = f'{NONE}, keep_num_dims = true, weights_format = "DEFAULT"'

# Each op maps 1 x n x n x n to the same: its name, the shapes of its constants (0 is n), and its attributes.
OPS: dict[str, tuple[str, list[list[int]], str]] = {
    "add": ("add", [[0]], NONE),
    "mul": ("mul", [[0]], NONE),
    "div": ("div", [[0]], NONE),
    "neg": ("neg", [], ""),
    "hard_swish": ("hard_swish", [], ""),
    "logistic": ("logistic", [], ""),
    "tanh": ("tanh", [], ""),
    "gelu": ("gelu", [], "approximate = true"),
    "softmax": ("softmax", [], "beta = 1.0 : f32"),
    "transpose": ("transpose", [], ""),
    "max_pool_2d 3x3": ("max_pool_2d", [], f"{WINDOW}, filter_height = 3 : i32, filter_width = 3 : i32"),
    "fully_connected": ("fully_connected", [[0, 0], [0]], DENSE),
    "batch_matmul": ("batch_matmul", [], "adj_x = false, adj_y = false"),
    "conv_2d 3x3": ("conv_2d", [[0, 3, 3, 0], [0]], CONV),
    "depthwise 3x3": ("depthwise_conv_2d", [[1, 3, 3, 0], [0]], f"{CONV}, depth_multiplier = 1 : i32"),
    "depthwise 1x1": ("depthwise_conv_2d", [[1, 1, 1, 0], [0]], f"{CONV}, depth_multiplier = 1 : i32"),
}


def chain(op: str, n: int) -> str:
    name, shapes, attributes = OPS[op]
    ty, rng = f"tensor<1x{n}x{n}x{n}xf32>", np.random.default_rng(0)
    lines, others = [], []
    for place, shape in enumerate([extent or n for extent in shape] for shape in shapes):
        # Weights that sum to about 1 keep the values from growing or vanishing.
        weights = rng.uniform(0.9, 1.1, shape) / (np.prod(shape) / n)
        kind = f"tensor<{'x'.join(map(str, shape))}xf32>"
        lines.append(
            f'%c{place} = arith.constant dense<"0x{weights.astype("<f4").tobytes().hex()}"> : {kind}'
        )
        others.append((f"%c{place}", kind))
    if name == "transpose":
        lines.append("%order = arith.constant dense<[0, 2, 3, 1]> : tensor<4xi32>")
        others.append(("%order", "tensor<4xi32>"))
    if name == "batch_matmul":
        others.append(("%v0", ty))
    for step in range(CHAIN):
        names, types = (", ".join(part) for part in zip((f"%v{step}", ty), *others, strict=True))
        lines.append(f'%v{step + 1} = "tfl.{name}"({names}) {{{attributes}}} : ({types}) -> {ty}')
    return "\n".join([f"func.func @main(%v0: {ty}) -> {ty} {{", *lines, f"return %v{CHAIN} : {ty}", "}"])


def seconds_per_unit(op: str, n: int, flags: list[str]) -> list[float]:
    text = chain(op, n)
    with tempfile.TemporaryDirectory() as folder:
        isomer("opt", "--stats", stats := Path(folder, "stats.json"), *flags, stdin=text)
        cost = json.loads(stats.read_text())["cost"]["before"]

    def best_time(xnnpack: bool) -> float:
        runner = litert.load(litert.export(text), xnnpack=xnnpack, spread=0.2)
        marks = [time.perf_counter(), *(runner.invoke() or time.perf_counter() for _ in range(60))]
        return float(np.diff(marks).min())

    return [best_time(xnnpack) / cost for xnnpack in (True, False)]


if __name__ == "__main__":
    units = seconds_per_unit("hard_swish", 32, sys.argv[1:])
    print("| Op | XNNPACK, 8³ | XNNPACK, 32³ | Builtin, 8³ | Builtin, 32³ |\n|---|---:|---:|---:|---:|")
    for kind in OPS:
        small, large = (seconds_per_unit(kind, n, sys.argv[1:]) for n in (8, 32))
        figures = (size[kernels] / units[kernels] for kernels in (0, 1) for size in (small, large))
        print(f"| {kind} | {' | '.join(f'{figure:.2f}' for figure in figures)} |", flush=True)
    print(f"\nA unit is {units[0] * 1e12:.0f} ps with XNNPACK, and {units[1] * 1e12:.0f} ps without.")
