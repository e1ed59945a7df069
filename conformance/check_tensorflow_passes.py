"""The tf cases of tests/passes agree with TensorFlow's passes, and TensorFlow verifies what we write."""

import re
import sys

import tensorflow as tf

from tools import ROOT, isomer

# TensorFlow's pipeline for each file. It does not expose its other passes, so there it only verifies.
PIPELINES = {
    "tf_inline": "inline{default-pipeline=}",
    "tf_mark_noinline": "func.func(mark-functions-noinline{noinline-functions=first,third,missing})",
    "tf_strip_noinline": "tf-strip-noinline-attribute",
    "tf_cluster_outlining": "tf-device-cluster-outlining",
    "tf_xla_rewrite": "tf-xla-rewrite",
}

# TensorFlow's rewrite assumes that a callee has one user, and breaks this case.
OURS_ALONE = "in a copy if it has other users"


def tensorflow(program: str, pipeline: str = "") -> list[str]:
    """The top-level ops after verifying and running a pipeline; sorted, as a new function may go anywhere."""
    output: str = tf.mlir.experimental.run_pass_pipeline(program, pipeline)
    return sorted(part.rstrip("}\n ") for part in re.split(r"\n(?=  \w)", output))


def main() -> int:
    verified, compared, faults = 0, 0, 0
    for file in sorted(ROOT.glob("tests/passes/tf_*.mlir")):
        text = file.read_text()
        flags = text.splitlines()[0].removeprefix("// RUN: isomer opt").split()
        for index, case in enumerate(text.split("// -----\n")):
            if "expected-error" in case:
                continue
            ours = tensorflow(isomer("opt", *flags, stdin=case))
            verified += 1
            if file.stem in PIPELINES and OURS_ALONE not in case:
                compared += 1
                if ours != (theirs := tensorflow(case, PIPELINES[file.stem])):
                    faults += 1
                    print(f"{file.name}, case {index}:", *ours, "TensorFlow gives:", *theirs, sep="\n")
    print(f"{verified} outputs verified, {compared} compared: {faults} differ")
    return faults > 0 or compared == 0


if __name__ == "__main__":
    sys.exit(main())
