"""Times each binding against the bare Rust work, in turns. `benches/bindings` builds what it needs.

Usage: time_bindings.py BUILD_FOLDER PLUGIN MODEL
"""

import ctypes
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import isomer
from tools import ROOT, generate, run

BUILD, PLUGIN, MODEL = map(Path, sys.argv[1:])
TURNS = 7
SIZES = (20, 5_000, 50_000)
Timer = Callable[[], float]


def median_time(call: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def bare(file: Path, runs: int, *flags: str) -> Timer:
    return lambda: float(run(BUILD / "examples/bare", file, str(runs), *flags))


def through_c(file: Path, runs: int) -> Timer:
    library, pointer, data = ctypes.CDLL(f"{BUILD}/libisomer_c.so"), ctypes.c_void_p, file.read_bytes()
    library.isomer_optimizer_new.restype = pointer
    library.isomer_optimizer_run.restype = ctypes.POINTER(ctypes.c_bool)
    optimizer = pointer(library.isomer_optimizer_new(None, ctypes.c_size_t(0), None))

    def call() -> None:
        result = library.isomer_optimizer_run(optimizer, b"input", data, ctypes.c_size_t(len(data)))
        assert result.contents, "its first field says whether it succeeded"
        library.isomer_result_free(result)

    return lambda: median_time(call, runs)


def through_python(file: Path, runs: int) -> Timer:
    data: str | bytes = file.read_text() if file.suffix == ".mlir" else file.read_bytes()
    return lambda: median_time(lambda: isomer.optimize(data), runs)


def mlir_times(file: Path, *flags: str) -> list[tuple[str, float]]:
    command = ["mlir-opt", str(file), "--allow-unregistered-dialect", "--mlir-timing", *flags]
    report = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
    return [(name, float(took)) for took, name in re.findall(r"([\d.]+) \( *[\d.]+%\) +(\w+)", report.stderr)]


def time_pass(file: Path, generic: Path, runs: int) -> tuple[Timer, Timer]:
    """The pass on a file, and the bare work on its `generic` form with MLIR's own printing and parsing."""
    flags = ["--mlir-print-op-generic", "--mlir-print-debuginfo"]
    generic.write_text(run("mlir-opt", file, "--allow-unregistered-dialect", *flags))
    result = generic.with_suffix(".result")
    run(BUILD / "isomer", "opt", generic, *flags, "-o", result)
    # MLIR's timers count in steps of 0.1 ms, so it works on many copies of a small module.
    # A large one stays as the pass exchanges it, with aliases for its locations.
    copies = generic.with_suffix(".copies") if runs > 1 else generic
    if runs > 1:
        local = [*flags, "--allow-unregistered-dialect", "--mlir-print-local-scope"]
        for path, source in [(copies, file), (result, result)]:
            path.write_text(f"module {{ {run('mlir-opt', source, *local) * runs} }}")
    pipeline = "builtin.module(builtin.module(isomer))" if runs > 1 else "builtin.module(isomer)"
    plugin = [f"--load-pass-plugin={PLUGIN}", f"--pass-pipeline={pipeline}", "--mlir-disable-threading"]
    # MLIR verifies the module after any pass, and counts that as the pass's time.
    plugin.append("--verify-each=false")

    def ours() -> float:
        return dict(mlir_times(copies, *plugin))["Isomer"] / runs

    def needed() -> float:
        printing, parsing = dict(mlir_times(copies, *flags))["Output"], dict(mlir_times(result))["Parser"]
        return bare(generic, runs, "--generic")() + (printing + parsing) / runs

    return ours, needed


def compare(binding: str, file: Path, ours: Timer, base: Timer) -> None:
    # Other processes only ever add time.
    took, needed = map(min, zip(*[(ours(), base()) for _ in range(TURNS)], strict=True))
    print(
        f"| {binding} | {file.name} | {1000 * needed:.3f} | {1000 * took:.3f} | {took / needed:.2f} |",
        flush=True,
    )


def main() -> None:
    print("| Binding | Input | Bare, ms | Bound, ms | Ratio |\n|---|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        tiny, usual, large = (Path(folder, f"arith_{ops}.mlir") for ops in SIZES)
        for file, ops in zip((tiny, usual, large), SIZES, strict=True):
            file.write_text(generate("arith", 1, 1, ops))
        for file, runs in [(ROOT / "examples/block.mlir", 301), (usual, 11), (large, 3), (MODEL, 3)]:
            compare("C", file, through_c(file, runs), bare(file, runs))
            compare("Python", file, through_python(file, runs), bare(file, runs))
        # Stock MLIR has no tfl dialect.
        for file, runs in [(tiny, 301), (usual, 1), (large, 1)]:
            compare("MLIR pass", file, *time_pass(file, Path(folder, "generic.mlir"), runs))


if __name__ == "__main__":
    main()
