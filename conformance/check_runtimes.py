"""Holds the tables in rules/targets, and the promise of `portable`, against LiteRT and TensorFlow Lite 2.14.

Each op that a table calls legal must run there. A model must run wherever it ran before `isomer opt`, leave
no more ops outside XNNPACK, and give the same results for a larger batch. Arguments are more files of cases.
"""

import importlib
import itertools
import math
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tools import ROOT, ToolError, isomer, run

OLDEST = "tflite_2_14"

UNARY = """abs neg sign square sqrt rsqrt exp log sin cos floor ceil round zeros_like relu relu6 relu_n1_to_1
    relu_0_to_1 elu hard_swish logistic tanh gelu logical_not log_softmax l2_normalization"""
BINARY = """add sub mul div maximum minimum squared_difference pow floor_div floor_mod logical_and logical_or
    bitwise_xor"""
COMPARISONS = "equal not_equal less less_equal greater greater_equal"
REDUCTIONS = "sum mean reduce_prod reduce_max reduce_min reduce_any reduce_all"
QUANTIZED = {
    "qi8": "!quant.uniform<i8:f32, 0.25>",
    "qu8": "!quant.uniform<u8:f32, 0.25>",
    "qi16": "!quant.uniform<i16:f32, 0.25>",
    "qi32": "!quant.uniform<i32:f32, 0.0625>",
}
ELEMENTS = ["f32", "f16", "i32", "i64", "i16", "i8", "ui8", "i1", "qi8", "qu8", "qi16"]
RANKS = [0, 1, 5, 6, 7]


@dataclass(frozen=True)
class Port:
    """An operand or a result. An operand with a `value` is a constant."""

    shape: Sequence[int]
    element: str
    value: object = None

    @property
    def type(self) -> str:
        return self.spelled(QUANTIZED.get(self.element, self.element))

    def spelled(self, element: str) -> str:
        return f"tensor<{''.join(f'{extent}x' for extent in self.shape)}{element}>"

    def constant(self) -> str:
        if self.element not in QUANTIZED:
            literal = "true" if self.element == "i1" else f"{self.value}{'.0' * self.element.startswith('f')}"
            return f'"tfl.pseudo_const"() {{value = dense<{literal}> : {self.type}}} : () -> {self.type}'
        value = f"dense<{self.value}> : {self.spelled('i' + self.element[2:])}"
        return f'"tfl.pseudo_qconst"() {{qtype = {self.type}, value = {value}}} : () -> {self.type}'


@dataclass(frozen=True)
class Probe:
    """A model of one op."""

    op: str
    operands: Sequence[Port | None]
    results: Sequence[Port]
    attributes: str = ""
    variant: str = ""

    def text(self, name: str = "main") -> str:
        arguments, body = [], []
        for i, port in enumerate(self.operands):
            if port is None:
                body.append(f'%x{i} = "tfl.no_value"() {{value}} : () -> none')
            elif port.value is None:
                arguments.append(f"%x{i}: {port.type}")
            else:
                body.append(f"%x{i} = {port.constant()}")
        names = ", ".join(f"%x{i}" for i in range(len(self.operands)))
        types = ", ".join(port.type if port else "none" for port in self.operands)
        values = ", ".join(f"%y{i}" for i in range(len(self.results)))
        results = ", ".join(port.type for port in self.results)
        body.append(f'{values} = "tfl.{self.op}"({names}) {{{self.attributes}}} : ({types}) -> ({results})')
        body.append(f"return {values} : {results}")
        return f"func.func @{name}({', '.join(arguments)}) -> ({results}) {{\n" + "\n".join(body) + "\n}\n"


def ints(*values: int) -> Port:
    return Port([len(values)], "i32", list(values))


def i32s(**attributes: int) -> str:
    return ", ".join(f"{name} = {value} : i32" for name, value in attributes.items())


def elementwise(x: Port) -> Iterator[Probe]:
    shape, element = x.shape, x.element
    comb, truth = Port([2 - axis % 2 for axis in range(len(shape))], element), Port(shape, "i1")
    yield from (Probe(op, [x], [x]) for op in UNARY.split())
    yield Probe("leaky_relu", [x], [x], "alpha = 0.25 : f32")
    yield Probe("softmax", [x], [x], "beta = 1.0 : f32")
    yield Probe("softmax", [x], [x], "beta = 2.0 : f32", "beta")
    yield Probe("prelu", [x, Port(comb.shape[1:], element, 2)], [x])
    yield Probe("prelu", [x, Port(shape[1:], element)], [x], variant="run-time")
    yield Probe("cast", [x], [Port(shape, "f32")])
    yield Probe("cast", [Port(shape, "f32")], [x], variant="to")
    yield Probe("dequantize", [x], [Port(shape, "f32")])
    yield Probe("quantize", [Port(shape, "f32")], [x], f"qtype = {x.type}")
    yield Probe("select", [truth, x, x], [x])
    for variant, other in ("", x), ("broadcast", comb):
        yield from (Probe(op, [x, other], [x], variant=variant) for op in BINARY.split())
        yield from (Probe(op, [x, other], [truth], variant=variant) for op in COMPARISONS.split())
        yield Probe("select_v2", [truth, x, other], [x], variant=variant)
    for op in "add", "sub", "mul", "div":
        yield Probe(op, [x, x], [x], 'fused_activation_function = "RELU6"', "fused")


def moves(x: Port) -> Iterator[Probe]:
    shape, rank = list(x.shape), len(x.shape)

    def like(*extents: int) -> Port:
        return Port(extents, x.element)

    size = math.prod(shape)
    yield Probe("reshape", [x, ints(1, size)], [like(1, size)])
    yield Probe("reshape", [x, ints(-1)], [like(size)], variant="flat")
    yield Probe("expand_dims", [x, ints(0)], [like(1, *shape)])
    yield Probe("squeeze", [like(1, *shape)], [x], "squeeze_dims = [0]")
    yield Probe("pack", [x, x], [like(2, *shape)], i32s(axis=0, values_count=2))
    if not shape:
        return
    first, *rest = shape
    doubled, part = like(2 * first, *rest), like(1, *rest)
    zeros, ones = ints(*[0] * rank), ints(*[1] * rank)
    padding = Port([rank, 2], "i32", [[1, 1]] + [[0, 0]] * len(rest))
    yield Probe("transpose", [x, ints(*range(rank)[::-1])], [like(*shape[::-1])])
    yield Probe("reverse_v2", [x, ints(0)], [x])
    yield Probe("broadcast_to", [part, ints(*shape)], [x])
    yield Probe("tile", [x, ints(2, *[1] * len(rest))], [doubled])
    yield Probe("pad", [x, padding], [like(first + 2, *rest)])
    yield Probe("padv2", [x, padding, Port([], x.element, 1)], [like(first + 2, *rest)])
    yield Probe("mirror_pad", [x, padding], [like(first + 2, *rest)], "mode = #tfl<mirror_pad_attr REFLECT>")
    for count in 1, 2, 4, 5, 6:
        whole, axis = like(count * first, *rest), Port([], "i32", 0)
        yield Probe("concatenation", [x] * count, [whole], i32s(axis=0), str(count))
        yield Probe("split", [axis, whole], [x] * count, i32s(num_splits=count), str(count))
    yield Probe("split_v", [doubled, ints(first, first), ints(0)], [x, x], i32s(num_splits=2))
    yield Probe("unpack", [x], [like(*rest)] * first, i32s(axis=0, num=first))
    yield Probe("slice", [x, zeros, ints(1, *rest)], [part])
    yield Probe("slice", [x, zeros, ints(1, *rest[:-1], *[-1] * len(rest[-1:]))], [part], variant="open")
    for variant, steps, shrink in ("", ones, 0), ("step", ints(2, *[1] * len(rest)), 0), ("shrink", ones, 1):
        masks = i32s(begin_mask=0, end_mask=0, shrink_axis_mask=shrink)
        result = like(*rest) if shrink else part
        yield Probe("strided_slice", [x, zeros, ints(1, *rest), steps], [result], masks, variant)
    yield Probe("gather", [x, ints(1)], [part], i32s(axis=0))
    yield Probe("gather_nd", [x, Port([1, 1], "i32", 1)], [part])
    yield Probe("dynamic_update_slice", [x, part, zeros], [x])
    yield Probe("cumsum", [x, Port([], "i32", 0)], [x])
    yield Probe("topk_v2", [x, Port([], "i32", 1)], [like(*shape[:-1], 1), Port([*shape[:-1], 1], "i32")])
    yield Probe(
        "one_hot",
        [Port(rest, "i32"), Port([], "i32", 3), *[Port([], x.element, 1)] * 2],
        [like(*rest, 3)],
        i32s(axis=-1),
    )
    yield from (Probe(op, [x, ints(0)], [part], "keep_dims = true") for op in REDUCTIONS.split())
    yield from (Probe(op, [x, ints(0)], [Port(rest, "i32")]) for op in ("arg_max", "arg_min"))


def layers(x: Port) -> Iterator[Probe]:
    shape, element = list(x.shape), x.element
    weight = "qi8" if element == "qi16" else element
    bias = Port([2], {"qi8": "qi32", "qu8": "qi32", "qi16": "qi32"}.get(element, element), 1)
    if len(shape) >= 2:
        yield Probe("batch_matmul", [x, x], [x])
        yield Probe("batch_matmul", [x, x], [x], "adj_x = true, adj_y = true", "adjoint")
        yield Probe("batch_matmul", [x, Port([2, 2], element, 1)], [x], variant="constant")
    for variant, value, added in ("", 1, bias), ("no bias", 1, None), ("run-time", None, bias):
        if shape:
            operands = [x, Port([2, 2], weight, value), added]
            yield Probe("fully_connected", operands, [x], "keep_num_dims = true", variant)
        if len(shape) == 4:
            window = f'padding = "SAME", {i32s(stride_h=1, stride_w=1)}'
            dense, depthwise = Port([2, 1, 1, 2], weight, value), Port([1, 1, 1, 2], weight, value)
            yield Probe("conv_2d", [x, dense, added], [x], window, variant)
            yield Probe("transpose_conv", [ints(*shape), dense, x, added], [x], window, variant)
            window += ", " + i32s(depth_multiplier=1)
            yield Probe("depthwise_conv_2d", [x, depthwise, added], [x], window, variant)
    if len(shape) == 4:
        small, deep = Port([2, 1, 1, 2], element), Port([2, 1, 1, 8], element)
        for op, side in itertools.product(("max_pool_2d", "average_pool_2d"), (1, 2)):
            window = i32s(stride_h=2, stride_w=2, filter_height=side, filter_width=side)
            yield Probe(op, [x], [small], f'padding = "VALID", {window}', str(side))
        yield Probe("space_to_depth", [x], [deep], i32s(block_size=2))
        yield Probe("depth_to_space", [deep], [x], i32s(block_size=2))
        yield Probe(
            "resize_nearest_neighbor",
            [small, ints(2, 2)],
            [x],
            "align_corners = false, half_pixel_centers = true",
        )


def legal(probes: list[Probe], target: str, folder: Path) -> list[int]:
    """The places of the probes that `target` keeps, although a costly op could stand in for each."""
    rules = {
        "import tfl;",
        "op probe.refused(..xs): pure, cost 1000000000;",
        "target nothing { illegal tfl; }",
    }
    for probe in probes:
        is_fused = probe.variant == "fused"
        attributes = "{fused_activation_function: _, ..}" if is_fused else "{..}"
        part = "[_]" if probe.op in ("split", "split_v", "unpack", "topk_v2") else ""
        pattern = f"tfl.{probe.op}(..xs) {attributes}{part}"
        rules.add(f"rule refuse_{probe.op}{'_fused' * is_fused}: {pattern} => probe.refused(..xs);")
    (folder / "probe.rules").write_text("\n".join(sorted(rules)))
    module = "".join(probe.text(f"probe{place}") for place, probe in enumerate(probes))

    def kept(by: str) -> set[int]:
        flags = "--no-builtin-rules", "--rules", folder / "probe.rules", "--target", by
        functions = isomer("opt", *flags, stdin=module).split("func.func")[1:]
        assert len(functions) == len(probes)
        return {place for place, function in enumerate(functions) if "probe.refused" not in function}

    # An op that no rule can match, such as a quantized `neg`, stays whatever the target says.
    return sorted(kept(target) - kept("nothing"))


@dataclass
class Run:
    results: list[np.ndarray]
    undelegated: int

    def agrees_with(self, other: "Run") -> bool:
        def is_close(old: np.ndarray, new: np.ndarray) -> bool:
            tolerance = 1e-3 * max(1.0, np.abs(old[np.isfinite(old)]).max(initial=0))
            return old.shape == new.shape and np.allclose(old, new, 0, tolerance, equal_nan=True)

        return all(map(is_close, self.results, other.results))


def undelegated(ops: list[dict[str, Any]]) -> int:
    """The ops that no walk from a delegate's outputs back to its inputs meets."""
    plain = [op for op in ops if op["op_name"] != "DELEGATE"]
    makers, taken = {tensor: op for op in plain for tensor in op["outputs"]}, set()
    for delegate in (op for op in ops if op["op_name"] == "DELEGATE"):
        waiting = list(delegate["outputs"])
        while waiting:
            op = makers.get(tensor := waiting.pop())
            if op and tensor not in delegate["inputs"] and op["index"] not in taken:
                taken.add(op["index"])
                waiting += list(op["inputs"])
    return len(plain) - len(taken)


def execute(runtime: Any, model: Path, xnnpack: bool = False, batches: int = 1) -> Run:
    kinds = runtime.OpResolverType
    kind = kinds.AUTO if xnnpack else kinds.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    runner = runtime.Interpreter(str(model), num_threads=1, experimental_op_resolver_type=kind)
    for port in runner.get_input_details():
        if batches > 1 and len(port["shape"]):
            runner.resize_tensor_input(port["index"], [batches * port["shape"][0], *port["shape"][1:]])
    runner.allocate_tensors()
    rng = np.random.default_rng(0)
    for port in runner.get_input_details():
        is_float = np.issubdtype(port["dtype"], np.floating)
        values = rng.uniform(0.5, 2, port["shape"]) if is_float else np.ones(port["shape"])
        runner.set_tensor(port["index"], np.asarray(values, port["dtype"]))
    runner.invoke()
    results = [runner.get_tensor(port["index"]).astype(float) for port in runner.get_output_details()]
    return Run(results, undelegated(runner._get_ops_details()))


def outcomes(jobs: Sequence[Callable[[], Run]]) -> list[Run | str]:
    """What each job gives, or its error. A kernel may abort, and then another process takes the rest."""
    found: list[Run | str] = []
    while len(found) < len(jobs):
        with tempfile.TemporaryFile(buffering=0) as log:
            if not (child := os.fork()):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
                for job in jobs[len(found) :]:
                    try:
                        pickle.dump(job(), log)
                    except Exception as error:
                        pickle.dump(str(error), log)
                os._exit(0)
            has_aborted = os.waitpid(child, 0)[1] != 0
            end = log.tell()
            log.seek(0)
            while log.tell() < end:
                found.append(pickle.load(log))
        found += ["it aborts"] * has_aborted
    return found[: len(jobs)]


def table_faults(runtime: Any, folder: Path, target: str) -> Iterator[str]:
    models = [folder / name for name in (folder / target).read_text().split()]
    found = outcomes([partial(execute, runtime, model, xnnpack=target == "xnnpack") for model in models])
    assert models
    for model, outcome in zip(models, found, strict=True):
        if isinstance(outcome, Run) and target == "xnnpack" and outcome.undelegated:
            outcome = "it is not delegated"
        # A later version is for `keeps versions` to refuse.
        if isinstance(outcome, str) and not (target == OLDEST and "Didn't find op" in outcome):
            yield f"{target} calls this legal, but {outcome}:\n{model.with_suffix('.mlir').read_text()}"


def case_faults(runtime: Any, folder: Path, **how: Any) -> Iterator[str]:
    cases = sorted(folder.glob("*.case"))
    models = [case.with_suffix(suffix) for case in cases for suffix in (".old.tflite", ".new.tflite")]
    found = outcomes([partial(execute, runtime, model, **how) for model in models])
    assert any(isinstance(outcome, Run) for outcome in found)
    for case, old, new in zip(cases, found[::2], found[1::2], strict=True):
        if isinstance(old, str):
            continue
        if isinstance(new, Run) and not old.agrees_with(new):
            new = "its results differ"
        if isinstance(new, Run) and how.get("xnnpack") and new.undelegated > old.undelegated:
            new = "XNNPACK takes less"
        if isinstance(new, str):
            yield f"optimized, in {runtime.__name__} with {how}: {new}\n{case.read_text()}"


def write_probes(folder: Path) -> None:
    tensors = [Port([2] * 4, element) for element in ELEMENTS] + [Port([2] * rank, "f32") for rank in RANKS]
    probes = [probe for x in tensors for family in (elementwise, moves, layers) for probe in family(x)]
    tables = {target: legal(probes, target, folder) for target in ("litert", "xnnpack", OLDEST)}
    for target, places in tables.items():
        (folder / target).write_text("\n".join(f"{place}.tflite" for place in places))
        print(f"{target} calls {len(places)} of {len(probes)} ops legal", flush=True)
    for place in set().union(*tables.values()):
        (folder / f"{place}.mlir").write_text(probes[place].text())
        isomer("print", folder / f"{place}.mlir", "-o", folder / f"{place}.tflite")


def write_cases(folder: Path, files: list[Path]) -> None:
    cases = [case for file in files for case in file.read_text().split("// -----\n")]
    changed = 0
    for place, case in enumerate(cases):
        old, new = folder / f"{place}.old.tflite", folder / f"{place}.new.tflite"
        try:
            isomer("print", "-o", old, stdin=case)
        except ToolError:  # A file cannot hold every case.
            continue
        isomer("opt", old, "-o", new)
        # XNNPACK cannot return weights that it has expanded, as a model without inputs may ask.
        if old.read_bytes() != new.read_bytes() and "() ->" not in case.split("func.func")[1].split("\n")[0]:
            (folder / f"{place}.case").write_text(case)
            changed += 1
    print(f"{changed} of {len(cases)} cases are changed as models", flush=True)


def main() -> int:
    if sys.argv[1:2] == [OLDEST]:
        runtime, folder = importlib.import_module("tflite_runtime.interpreter"), Path(sys.argv[2])
        sys.stdout.writelines([*table_faults(runtime, folder, OLDEST), *case_faults(runtime, folder)])
        return 0
    runtime = importlib.import_module("ai_edge_litert.interpreter")
    files = [*ROOT.glob("tests/rules/tfl/*.mlir"), *ROOT.glob("tests/rules/targets/*.mlir")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_probes(folder)
        write_cases(folder, [*sorted(files), *map(Path, sys.argv[1:])])
        faults = [
            *table_faults(runtime, folder, "litert"),
            *table_faults(runtime, folder, "xnnpack"),
            *case_faults(runtime, folder, xnnpack=True),
            *case_faults(runtime, folder, batches=3),
            run(ROOT / "conformance/python", "oldest", __file__, OLDEST, folder),
        ]
    print("\n".join(faults) if any(faults) else "no faults")
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main())
