"""Compares isomer with the converter on a folder of models, in a Markdown table.

Usage: conformance/python litert conformance/compare_litert.py FOLDER

It fails if a model's results change, or if optimizing the result again changes it.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ai_edge_litert import schema_py_generated as schema

import litert
from tools import isomer

COLUMNS = ["MLIR ops", "Optimizer time", ".tflite ops", "XNNPACK", "Builtin kernels"]

# MediaPipe's custom op, which has no builtin kernel.
XNNPACK_ONLY = b"Convolution2DTransposeBias"

# A figure, and how the table shows it.
Cell = tuple[float, str]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ratio(value: float) -> Cell:
    return value, f"{value:.2f}"


def counts(ours: int, theirs: int) -> Cell:
    return ours / theirs, f"{ours} / {theirs}"


def optimized(source: Path, scratch: Path) -> Path:
    once, twice = (scratch / f"{name}{source.suffix}" for name in ("once", "twice"))
    isomer("opt", source, "-o", once)
    isomer("opt", once, "-o", twice)
    if once.read_bytes() != twice.read_bytes():
        sys.exit(f"{source}: a second run changes the result")
    return once


def compare_text(source: Path, scratch: Path) -> list[Cell | None]:
    if not source.exists():
        return [None, None]
    text, result = source.read_text(), optimized(source, scratch)
    ops = counts(litert.count_ops(result.read_text()), litert.count_ops(litert.optimize(text)))
    times = (
        seconds(lambda: isomer("opt", source, "-o", result)) / seconds(lambda: litert.optimize(text))
        for _ in range(5)
    )
    return [ops, ratio(statistics.median(times))]


def latency(before: Any, after: Any) -> Cell:
    def warm(runner: Any) -> float:
        runner.invoke()
        return seconds(runner.invoke)

    rounds = max(7, min(200, int(0.5 / warm(before))))
    return ratio(statistics.median(warm(after) / warm(before) for _ in range(rounds)))


def compare_model(source: Path, scratch: Path) -> list[Cell | None]:
    models = source.read_bytes(), optimized(source, scratch).read_bytes()
    theirs, ours = (schema.Model.GetRootAs(model).Subgraphs(0).OperatorsLength() for model in models)
    cells: list[Cell | None] = [counts(ours, theirs)]
    for xnnpack in (True, False):
        if not xnnpack and XNNPACK_ONLY in models[0]:
            return [*cells, None]
        before, after = (litert.load(model, xnnpack=xnnpack) for model in models)
        if not (difference := litert.difference(before, after)) < 1e-3:
            sys.exit(f"{source}: results differ by {difference}")
        cells.append(latency(before, after))
    return cells


def main(folder: Path) -> None:
    print(f"| Model | {' | '.join(COLUMNS)} |\n|---|{'---:|' * len(COLUMNS)}")
    rows = []
    with tempfile.TemporaryDirectory() as name:
        for model in sorted(folder.glob("*.tflite")):
            row = compare_text(model.with_suffix(".mlir"), Path(name)) + compare_model(model, Path(name))
            print(f"| {model.stem} | {' | '.join(cell[1] if cell else '' for cell in row)} |", flush=True)
            rows.append(row)
    columns = [[cell[0] for cell in column if cell] for column in zip(*rows, strict=True)]
    means = (f"{statistics.geometric_mean(column):.2f}" if column else "" for column in columns)
    print(f"| **geometric mean** | {' | '.join(means)} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
