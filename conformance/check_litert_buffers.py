"""Rewriting does not let a builtin kernel of LiteRT overwrite a tensor that is still needed."""

import sys
import tempfile
from pathlib import Path

import litert
from tools import isomer

CASES = Path(__file__).parent.parent / "tests/passes/litert_buffers.mlir"


def main() -> int:
    # The other cases are not float, or are miscomputed before they are rewritten.
    sources = [case for case in CASES.read_text().split("// -----\n") if "x4xf32" in case]
    wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.tflite"), Path(folder, "after.tflite")
        for source in sources:
            before.write_bytes(litert.export(source))
            isomer("opt", before, "-o", after)
            runners = (litert.load(model.read_bytes(), xnnpack=False) for model in (before, after))
            wrong += not litert.difference(*runners) < 1e-6
    print(f"{len(sources) - wrong} passed, {wrong} failed")
    return int(wrong > 0 or not sources)


if __name__ == "__main__":
    sys.exit(main())
