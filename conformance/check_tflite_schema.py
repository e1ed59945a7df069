"""Holds our operator codes, options, attribute names and versions against LiteRT's schema and exporter."""

import inspect
import itertools
import re
from typing import Any

from ai_edge_litert import schema_py_generated as schema

from flatbuffer import OPERATORS, TYPES, Graph, convert, export, parse, plain, table, unpack

UNIONS = (schema.BuiltinOptions, schema.BuiltinOptions2)
TABLES = {name for union in UNIONS for name in vars(union) if name.endswith("Options")}
# The operators whose table is not named after them.
SHARED = {
    "Conv3D": "CONV_3D_TRANSPOSE",
    "L2Norm": "L2_NORMALIZATION",
    "MaximumMinimum": "MAXIMUM MINIMUM",
    "Pool2D": "AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D",
    "Random": "MULTINOMIAL RANDOM_STANDARD_NORMAL RANDOM_UNIFORM",
    "Reducer": "MEAN REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD SUM",
    "SequenceRNN": "UNIDIRECTIONAL_SEQUENCE_RNN",
}


def table_of(operator: str) -> str | None:
    shared = (name + "Options" for name, users in SHARED.items() if operator in users.split())
    named = (name for name in TABLES if name.upper() == operator.replace("_", "") + "OPTIONS")
    return next(itertools.chain(shared, named), None)


def fields(name: str) -> list[tuple[str, Any]]:
    """Each field of a table, with a value that is not its default and that fills its type."""
    code = inspect.getsource(getattr(schema, name + "T").Pack)
    found = []
    for field, default in vars(table(name)).items():
        adder = inspect.getsource(getattr(schema, f"{name}Add{field[0].upper()}{field[1:]}"))
        vector = re.search(rf"Prepend(\w+)\(self\.{field}\[", code)
        kind = vector[1] if vector else re.findall(r"Prepend(\w+)Slot", adder)[0]
        values = {"Bool": not default, "Float32": 0.375, "Int32": -70000, "Int64": -(1 << 40), "Uint8": 200}
        value = values.get(kind, 1) if kind != "UOffsetTRelative" else b"some text"
        if "ubgraph" in field or field in ("calledComputations", "reduceFunction"):
            value = 1
        if field != "compositeAttributesFormat":
            found.append((field, [value, value] if vector else value))
    return found


def options_of(operator: Any) -> Any:
    return plain(operator.builtinOptions or operator.builtinOptions2) or {}


def check_tables() -> None:
    """Every operator with its defaults, and with each field set in turn, comes back as it was."""
    main = Graph()
    Graph("other", main)
    x, names = main.input([2]), []
    for operator in OPERATORS:
        name = table_of(operator)
        for field, value in [("", None), *(fields(name) if name else [])]:
            options = table(name, **({field: value} if field else {})) if name else None
            # A variable among the operands makes us spell out every field, under the schema's name.
            main.op(operator, [x, main.tensor([2], isVariable=True)], main.tensor([2]), options=options)
            names.append((operator, field, value))
    file = main.pack()
    text = convert(file, ".mlir")
    lines = [line for line in text.decode().splitlines() if re.search(r'"(tflite\.|tfl\.custom)', line)]
    for (operator, field, value), line in zip(names, lines, strict=True):
        assert f'.{operator.lower()}"' in line, (operator, line)
        stated = re.search(rf"[{{ ]{field.lower()}=([^,}}]*)", line.replace("_", "").replace(" = ", "="))
        assert not field or stated, (operator, field, line)
        if stated and value in (-70000, -(1 << 40)):
            assert stated[1].startswith(str(value)), (operator, field, line)
    before = unpack(file)
    for after in map(unpack, (convert(file, ".tflite"), convert(text, ".tflite"))):
        for case, old, new in zip(
            names, before.subgraphs[0].operators, after.subgraphs[0].operators, strict=True
        ):
            codes = before.operatorCodes[old.opcodeIndex], after.operatorCodes[new.opcodeIndex]
            assert len({(code.builtinCode, code.deprecatedBuiltinCode) for code in codes}) == 1, case
            tags = [(it.builtinOptionsType, it.builtinOptions2Type) for it in (old, new)]
            assert tags[0] == tags[1] and options_of(old) == options_of(new), (case, options_of(new))
    assert {table_of(operator) for operator in OPERATORS} - {None} == TABLES
    print(f"{len(OPERATORS)} operators and {len(TABLES)} tables come back, in {len(names)} cases")


IMAGE, FILTER, ROW = (1, 4, 4, 2), (2, 1, 1, 2), (2, 2)
UNARY = """ABS CEIL COS ELU EXP FLOOR HARD_SWISH LOG LOGISTIC LOG_SOFTMAX NEG RELU RELU6 RELU_0_TO_1
RELU_N1_TO_1 ROUND RSQRT SIGN SIN SQRT SQUARE TANH ZEROS_LIKE L2_NORMALIZATION LEAKY_RELU SOFTMAX GELU"""
BINARY = """ADD SUB MUL DIV MAXIMUM MINIMUM POW SQUARED_DIFFERENCE FLOOR_DIV FLOOR_MOD ATAN2 BATCH_MATMUL"""
STRIDES = {"strideW": 1, "strideH": 2, "padding": 1}
HALVED = (1, 2, 4, 2)
# An operator, its operands (a shape, or a constant of i32), the shape of its result, and its options.
SAMPLES: list[tuple[str, list[Any], tuple[int, ...], dict[str, Any]]] = [
    *((name, [ROW], ROW, {}) for name in UNARY.split()),
    *((name, [ROW, ROW], ROW, {}) for name in BINARY.split()),
    *(
        (name, [ROW, [1]], (2, 1), {"keepDims": True})
        for name in ("MEAN", "SUM", "REDUCE_MAX", "REDUCE_PROD")
    ),
    *((name, [(1, 1, 1, 2, 2), ROW], (1, 1, 1, 2, 2), {}) for name in ("SUB", "DIV", "MAXIMUM")),
    ("ADD", [ROW, ROW], ROW, {"fusedActivationFunction": 3}),
    ("BATCH_MATMUL", [ROW, ROW], ROW, {"adjY": True, "asymmetricQuantizeInputs": True}),
    ("CONCATENATION", [ROW, ROW], (2, 4), {"axis": 1}),
    ("CONV_2D", [IMAGE, FILTER, None], HALVED, STRIDES | {"dilationWFactor": 2}),
    ("CONV_2D", [IMAGE, (2, 1, 1, 1), None], HALVED, STRIDES),
    ("CUMSUM", [ROW, 1], ROW, {"reverse": True}),
    (
        "DEPTHWISE_CONV_2D",
        [IMAGE, (1, 1, 1, 2), None],
        HALVED,
        STRIDES | {"depthMultiplier": 1, "dilationHFactor": 2},
    ),
    ("FULLY_CONNECTED", [ROW, ROW, None], ROW, {}),
    ("FULLY_CONNECTED", [ROW, ROW, None], ROW, {"keepNumDims": True, "fusedActivationFunction": 1}),
    ("GATHER", [ROW, [[0], [1]]], (2, 1), {"axis": 1, "batchDims": 1}),
    ("GELU", [ROW], ROW, {"approximate": True}),
    ("LOCAL_RESPONSE_NORMALIZATION", [IMAGE], IMAGE, {"radius": 1, "bias": 2.0, "alpha": 3.0, "beta": 4.0}),
    ("MAX_POOL_2D", [IMAGE], HALVED, STRIDES | {"filterWidth": 1, "filterHeight": 2}),
    ("MIRROR_PAD", [ROW, [[0, 0], [1, 1]]], (2, 4), {"mode": 1}),
    ("PACK", [ROW, ROW], (2, 2, 2), {"valuesCount": 2, "axis": 1}),
    ("PAD", [ROW, [[0, 0], [1, 1]]], (2, 4), {}),
    ("RESIZE_BILINEAR", [IMAGE, [2, 4]], HALVED, {"halfPixelCenters": True}),
    ("RESIZE_NEAREST_NEIGHBOR", [IMAGE, [2, 4]], HALVED, {"alignCorners": True}),
    ("REVERSE_V2", [ROW, [1]], ROW, {}),
    ("SLICE", [ROW, [0, 1], [2, 1]], (2, 1), {}),
    ("SPACE_TO_DEPTH", [IMAGE], (1, 2, 2, 8), {"blockSize": 2}),
    ("SQUEEZE", [IMAGE], (4, 4, 2), {"squeezeDims": [0]}),
    ("STRIDED_SLICE", [ROW, [0, 1], [2, 2], [1, 1]], (2, 1), {"beginMask": 1}),
    ("TILE", [ROW, [1, 2]], (2, 4), {}),
    ("TRANSPOSE", [ROW, [1, 0]], ROW, {}),
    ("TRANSPOSE", [(1, 1, 1, 2, 3), [0, 1, 2, 4, 3]], (1, 1, 1, 3, 2), {}),
    ("TRANSPOSE_CONV", [list(IMAGE), FILTER, HALVED, None], IMAGE, STRIDES | {"fusedActivationFunction": 1}),
]


def sample(
    name: str, operands: list[Any], result: tuple[int, ...], options: dict[str, Any], kinds: str
) -> bytes:
    """A model of one operator. `kinds` is the type of its data, then perhaps that of its weights."""
    graph = Graph()
    graph.metadata("min_runtime_version", b"")
    scales = {"quantization": table("QuantizationParameters", scale=[0.5], zeroPoint=[0])}
    forms = [{"kind": kind.removeprefix("q")} | (scales if kind[0] == "q" else {}) for kind in kinds.split()]
    form, has_weights = forms[0], name == "BATCH_MATMUL" or operands[-1] is None
    inputs = []
    for position, it in enumerate(operands):
        if isinstance(it, tuple):
            inputs.append(graph.input(it, **(forms[-1] if has_weights and position == 1 else form)))
        else:
            inputs.append(-1 if it is None else graph.constant(it, "int32"))
    options_table = table_of(name)
    made = table(options_table, **options) if options_table else None
    return graph.returns(graph.op(name, inputs, graph.tensor(result, **form), options=made)).pack()


def summary(file: bytes) -> tuple[Any, ...]:
    model = unpack(file)
    (operator,) = model.subgraphs[0].operators
    code = model.operatorCodes[operator.opcodeIndex]
    runtime = next(it for it in model.metadata if it.name == b"min_runtime_version")
    return code.builtinCode, code.version, options_of(operator), bytes(model.buffers[runtime.buffer].data)


def check_exporter() -> None:
    """LiteRT's exporter reads our MLIR as we do, and gives the same versions."""
    kinds = (
        "float32",
        "float16",
        "int32",
        "int64",
        "qint8",
        "quint8",
        "qint16 qint8",
        "float32 qint8",
        "qint8 qint4",
    )
    for (name, operands, result, options), kind in itertools.product(SAMPLES, kinds):
        text = convert(sample(name, operands, result, options, kind), ".mlir")
        # Without these, the versions are ours to find.
        text = re.sub(rb", tfl.stated_versions = {[^\n]*?}(?=} {\n)", b"", text)
        ours, theirs = summary(convert(text, ".tflite")), summary(export(text))
        if kind == "qint16 qint8" and name in ("CONV_2D", "FULLY_CONNECTED"):
            # The exporter asks for the version that reads `quantized_bias_type`, although that is not set.
            assert ours[1] < theirs[1]
            theirs = (theirs[0], ours[1], theirs[2], ours[3])
        assert ours == theirs and options.items() <= ours[2].items(), (name, kind, ours, theirs)
    print(f"{len(SAMPLES) * len(kinds)} operators get the options and versions that LiteRT's exporter gives")


def check_types() -> None:
    for kind, code in TYPES.items():
        graph = Graph()
        text = convert(graph.returns(graph.input([2], kind)).pack(), ".mlir")
        if kind.startswith("float8_"):
            # The exporter takes no 8-bit floats.
            assert f"x{kind.upper().replace('FLOAT8_', 'f8')}>" in str(parse(text))
        else:
            assert unpack(export(text)).subgraphs[0].tensors[0].type == code, kind
    print(f"{len(TYPES)} tensor types are spelled as in LiteRT")


if __name__ == "__main__":
    check_tables()
    check_types()
    check_exporter()
