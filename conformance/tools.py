"""The programs that checks run: ours, and those of MLIR 22."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ISOMER = os.environ.get("ISOMER", str(ROOT / "target/debug/isomer"))


class ToolError(Exception):
    """A program ended with an error."""


def run(*command: str | Path, stdin: str = "") -> str:
    """The standard output of a command that must succeed."""
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=600, check=False)
    if done.returncode != 0:
        raise ToolError(f"{' '.join(map(str, command))} ended with {done.returncode}:\n{done.stderr[:4000]}")
    return done.stdout


def isomer(*arguments: str | Path, stdin: str = "") -> str:
    return run(ISOMER, *arguments, stdin=stdin)


def mlir_opt(*arguments: str | Path, stdin: str = "") -> str:
    return run("mlir-opt", *arguments, stdin=stdin)


def generate(dialect: str, first_seed: int, functions: int, ops_each: int) -> str:
    """Random functions from tests/generators, with an empty line after each."""
    example = [
        "cargo",
        "run",
        "--quiet",
        "--manifest-path",
        str(ROOT / "Cargo.toml"),
        "--example",
        "generate",
    ]
    return run(*example, dialect, str(first_seed), str(functions), str(ops_each))
