"""TensorFlow parses and verifies each case of tests/rules/tf, and each result in their snapshots."""

import sys
from pathlib import Path

import tensorflow as tf

from tools import ROOT


def programs(file: Path) -> list[str]:
    """The parts of a file that hold a function. A snapshot has none for a case that stays as it was."""
    text = file.read_text()
    if file.suffix == ".snap":
        text = text.split("---\n", 2)[2]
    return [part for part in text.split("// -----\n") if "func.func" in part]


def main() -> int:
    verified, faults = {".mlir": 0, ".snap": 0}, 0
    for file in sorted(ROOT.glob("tests/rules/tf/*")):
        for program in programs(file) if file.suffix in verified else []:
            try:
                tf.mlir.experimental.run_pass_pipeline(program, "")
                verified[file.suffix] += 1
            except tf.errors.OpError as error:
                faults += 1
                print(f"{file.name}: {error.message}", program, sep="\n")
    print(f"{verified['.mlir']} cases and {verified['.snap']} results verified, {faults} rejected")
    return faults > 0 or 0 in verified.values()


if __name__ == "__main__":
    sys.exit(main())
