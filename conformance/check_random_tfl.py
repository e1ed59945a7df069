"""Random tfl graphs give the same results in LiteRT after `isomer opt`, and mostly have fewer ops."""

import sys

from litert_converter.mlir.ir import MLIRError

import litert
from tools import generate, isomer

GRAPHS = 150


def ops_to_beat(source: str) -> int:
    try:
        return litert.count_ops(litert.optimize(source))
    except MLIRError:  # Now and then, tfl-optimize makes an op that its own verifier rejects.
        return litert.count_ops(source)


def main() -> int:
    sources = [text for text in generate("tfl", 0, GRAPHS, 20).split("\n\n") if text]
    results = isomer("opt", "--split-input-file", stdin="\n// -----\n".join(sources)).split("// -----\n")
    wrong = ahead = 0
    for source, result in zip(sources, results, strict=True):
        models = litert.export(source), litert.export(result)
        for seed, spread in enumerate([1.0, 9.0]):
            before, after = (litert.load(model, xnnpack=False, seed=seed, spread=spread) for model in models)
            if not litert.difference(before, after) < 1e-4:
                print(f"{source}\ncomputes something else as\n{result}")
                wrong += 1
                break
        ahead += litert.count_ops(result) < ops_to_beat(source)
    print(f"{len(sources) - wrong} passed, {wrong} failed")
    print(f"{ahead} have fewer ops than tfl-optimize leaves")
    return int(wrong > 0 or ahead < 0.4 * GRAPHS)


if __name__ == "__main__":
    sys.exit(main())
