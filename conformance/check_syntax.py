"""The files under tests/text are as the real tools print them, and they read our generic form as the same."""

import sys
from collections.abc import Callable
from pathlib import Path

from litert_converter import converter_api_ext as converter
from litert_converter.mlir import ir

from tools import ROOT, isomer, mlir_opt

LITERT = ir.Context()
converter.prepare_mlir_context(LITERT)
LITERT.allow_unregistered_dialects = True

PRINTERS: dict[str, Callable[[str], str]] = {
    "mlir": lambda text: mlir_opt("--allow-unregistered-dialect", stdin=text),
    "litert": lambda text: str(ir.Module.parse(text, LITERT)),
}


def agrees(path: Path) -> bool:
    source = path.read_text()
    forms = [[], ["--generic"], ["--mlir-print-debuginfo"]]
    texts = [source, *(isomer("print", path, *flags) for flags in forms)]
    return all(PRINTERS[path.parent.name](text).strip() == source.strip() for text in texts)


def main() -> int:
    paths = sorted(ROOT.glob("tests/text/*/*.mlir"))
    wrong = [path for path in paths if not agrees(path)]
    for path in wrong:
        print(f"{path}: the real tool prints something else")
    print(f"{len(paths) - len(wrong)} of {len(paths)} files agree")
    return int(bool(wrong) or not paths)


if __name__ == "__main__":
    sys.exit(main())
