"""Runs models that use each feature of the format in LiteRT, before and after we read and write them.

Paths to further .tflite files may be given as arguments.
"""

import io
import struct
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from flatbuffers import flexbuffers

from flatbuffer import TYPES, Graph, behaviour, calls, convert, export, load, parse, plain, table, unpack

RNG = np.random.default_rng(1)


def weights(graph: Graph, *shape: int) -> int:
    return graph.constant(RNG.normal(size=shape))


def scaled(*scales: float, **fields: Any) -> dict[str, Any]:
    fields.setdefault("zeroPoint", [0] * len(scales))
    return {"quantization": table("QuantizationParameters", scale=list(scales), **fields)}


def dense(graph: Graph, x: int, rows: int, columns: int) -> int:
    inputs = [x, weights(graph, rows, columns), -1]
    return graph.op(
        "FULLY_CONNECTED", inputs, graph.tensor([1, rows]), options=table("FullyConnectedOptions")
    )


def perceptron() -> Graph:
    g = Graph()
    return g.returns(dense(g, g.op("TANH", [dense(g, g.input([1, 8]), 4, 8)], g.tensor([1, 4])), 2, 4))


def loop() -> bytes:
    g = Graph()
    cond, body = Graph("step", g), Graph("step", g)
    count, _ = cond.input([], "int32"), cond.input([2])
    cond.returns(cond.op("LESS", [count, cond.constant(3, "int32")], cond.tensor([], "bool")))
    count, x = body.input([], "int32"), body.input([2])
    count = body.op("ADD", [count, body.constant(1, "int32")], body.tensor([], "int32"))
    body.returns(count, body.op("MUL", [x, weights(body, 2)], body.tensor([2])))
    results = g.tensor([], "int32"), g.tensor([2])
    options = table("WhileOptions", condSubgraphIndex=1, bodySubgraphIndex=2)
    g.op("WHILE", [g.constant(0, "int32"), g.input([2])], *results, options=options)
    return g.returns(*results).pack()


def branches() -> bytes:
    g = Graph("")
    for name in ("NEG", "EXP", "SIN"):
        branch = Graph("", g)
        branch.returns(branch.op(name, [branch.input([2])], branch.tensor([2])))
    options = table("IfOptions", thenSubgraphIndex=3, elseSubgraphIndex=1)
    return g.returns(g.op("IF", [g.input([1], "bool"), g.input([2])], g.tensor([2]), options=options)).pack()


def resources() -> bytes:
    g = Graph()
    init = Graph("init", g)
    options = table("VarHandleOptions", sharedName="total")
    handle = init.op("VAR_HANDLE", [], init.tensor([], "resource"), options=options)
    init.op("ASSIGN_VARIABLE", [handle, weights(init, 2)])
    g.op("CALL_ONCE", [], options=table("CallOnceOptions", initSubgraphIndex=1))
    handle = g.op("VAR_HANDLE", [], g.tensor([], "resource"), options=options)
    before, x = g.op("READ_VARIABLE", [handle], g.tensor([2])), g.input([2])
    g.op("ASSIGN_VARIABLE", [handle, g.op("ADD", [before, x], g.tensor([2]))])
    after = g.op("READ_VARIABLE", [handle], g.tensor([2]))
    g.signature("add", {"x": x}, {"after": after})
    return g.returns(after).pack()


def lstm(name: str, shape: list[int], options: Any) -> bytes:
    g = Graph()
    x = g.input(shape)
    for _ in range(2):
        gates = [weights(g, 3, 3) for _ in range(8)] + [-1] * 3 + [weights(g, 3) for _ in range(4)] + [-1] * 2
        states = [g.tensor([1, 3], isVariable=True) for _ in range(2)]
        x = g.op(name, [x, *gates, *states], g.tensor(shape), options=options)
    return g.returns(x).pack()


def recurrent_state() -> bytes:
    """Two equal ops read a variable, before and after another op changes it."""
    g = Graph()
    state = g.tensor([1, 3], isVariable=True)
    before = g.op("NEG", [state], g.tensor([1, 3]))
    inputs = [g.input([1, 2]), weights(g, 3, 2), weights(g, 3, 3), weights(g, 3), state]
    y = g.op("RNN", inputs, g.tensor([1, 3]), options=table("RNNOptions", fusedActivationFunction=4))
    after = g.op("NEG", [state], g.tensor([1, 3]))
    g.op("ABS", [y], state)
    return g.returns(before, y, after).pack()


def sparse() -> bytes:
    g = Graph()
    rows = table("DimensionMetadata", format=1, arraySegmentsType=1, arrayIndicesType=2)
    rows.arraySegments = table("Int32Vector", values=[0, 2, 3])
    rows.arrayIndices = table("Uint16Vector", values=[0, 299, 7])
    dimensions = [table("DimensionMetadata", denseSize=2), rows]
    sparsity = table("SparsityParameters", traversalOrder=[0, 1], dimMetadata=dimensions)
    stored = g.tensor([2, 300], buffer=g.buffer(struct.pack("3f", 1, 2, 3)), sparsity=sparsity)
    small = g.tensor([2, 300], "int8", buffer=g.buffer(b"\1\2\3"), sparsity=sparsity, **scaled(0.5))
    options = table("FullyConnectedOptions")
    y = g.op("FULLY_CONNECTED", [g.input([1, 300]), stored, -1], g.tensor([1, 2]), options=options, version=8)
    small = g.op("DENSIFY", [small], g.tensor([2, 300], "int8", **scaled(0.5)))
    small = g.op("DEQUANTIZE", [small], g.tensor([2, 300]))
    small = g.op("ADD", [small, g.graph.inputs[0]], g.tensor([2, 300]))
    return g.returns(y, small).pack()


def quantized(kind: str, bias: str, low: int) -> bytes:
    g = Graph()
    x = g.input([1, 3, 3, 2], kind, **scaled(0.02, zeroPoint=[low], min=[-1.0], max=[1.0]))
    kernel = g.constant(RNG.integers(-127, 127, (2, 1, 1, 2)), "int8", **scaled(0.01, 0.02))
    offsets = g.constant([100, -50], bias, **scaled(0.0002, 0.0004))
    options = table("Conv2DOptions", strideW=1, strideH=1, quantizedBiasType=TYPES[bias])
    y = g.op("CONV_2D", [x, kernel, offsets], g.tensor([1, 3, 3, 2], kind, **scaled(0.1)), options=options)
    y = g.op(
        "ADD",
        [x, y],
        g.tensor([1, 3, 3, 2], kind, **scaled(0.2)),
        options=table("AddOptions", potScaleInt16=False),
    )
    return g.returns(y).pack()


def nibbles() -> bytes:
    g = Graph()
    tables = [
        g.tensor([5], "int4", buffer=g.buffer(data), **scaled(0.5))
        for data in (b"\x21\xf8\x07", b"\x99\x99\x09")
    ]
    return g.returns(*(g.op("DEQUANTIZE", [it], g.tensor([5])) for it in tables)).pack()


def blockwise() -> bytes:
    g = Graph()
    details = table(
        "BlockwiseQuantization", scales=g.constant(RNG.random((4, 2)), "float16"), zeroPoints=-1, blockSize=32
    )
    quantization = table("QuantizationParameters", detailsType=2, details=details)
    kernel = g.tensor([4, 64], "int4", buffer=g.buffer(RNG.bytes(128)), quantization=quantization)
    options = table("FullyConnectedOptions")
    return g.returns(
        g.op("FULLY_CONNECTED", [g.input([1, 64]), kernel, -1], g.tensor([1, 4]), options=options)
    ).pack()


def strings() -> bytes:
    g = Graph()
    words = [b"plain", b"", b'"\\\n]>@', "é".encode()]
    offsets = np.cumsum([24, *map(len, words)], dtype=np.int32)
    data = struct.pack("i", 4) + offsets.tobytes() + b"".join(words)
    inputs = [g.tensor([2, 2], "string", buffer=g.buffer(data)), g.input([3, 1], "int32")]
    return g.returns(g.op("GATHER_ND", inputs, g.tensor([3, 2], "string"))).pack()


def custom() -> bytes:
    g = Graph()
    options = {
        "max_detections": 2,
        "max_classes_per_detection": 1,
        "num_classes": 2,
        "nms_score_threshold": 0.0,
    }
    options |= {"nms_iou_threshold": 0.5, "y_scale": 10.0, "x_scale": 10.0, "h_scale": 5.0, "w_scale": 5.0}
    inputs = [g.input([1, 6, 4]), g.input([1, 6, 3]), g.constant([[i, i, 1, 1] for i in range(6)])]
    results = [g.tensor(shape) for shape in ([1, 2, 4], [1, 2], [1, 2], [1])]
    g.op("TFLite_Detection_PostProcess", inputs, *results, customOptions=list(flexbuffers.Dumps(options)))
    return g.returns(*results).pack()


def composite() -> bytes:
    g = Graph()
    inner = Graph("halve", g)
    inner.returns(inner.op("MUL", [inner.input([2]), inner.constant(0.5)], inner.tensor([2])))
    attributes = flexbuffers.Dumps({"scale": 0.5, "axes": [1, -300], "mode": "fast", "more": {"exact": True}})
    options = table("StableHLOCompositeOptions", name="test.halve", decompositionSubgraphIndex=1, version=2)
    options.compositeAttributes = list(attributes)
    y = g.op("STABLEHLO_COMPOSITE", [g.input([2])], g.tensor([2]), options=options)
    return g.returns(g.op("STABLEHLO_ADD", [y, y], g.tensor([2]))).pack()


def signatures(regular: bool) -> bytes:
    g = Graph()
    for graph, key in ((Graph("second", g), "b"), (g, "a")):
        x, y = graph.input([1, 2], name="x,0", shapeSignature=[-1, 2]), graph.input([1, 2], name="")
        z = graph.op("SUB", [x, y], graph.tensor([1, 2], name="zé", shapeSignature=[-1, 2]))
        outputs = {"z": z, "same": z, "x": x, "fixed": weights(graph, 2)}
        graph.returns(*outputs.values()).signature(key, {"v": x, "u": y}, outputs)
    if not regular:
        g.signature("c", {"v": x, "u": y}, {"z": z})
    return g.pack()


def legacy() -> bytes:
    """As old converters wrote: no ranks, one opcode field, a shape in the options, and no bias."""
    g = Graph()
    options = table("ReshapeOptions", newShape=[1, 2, 2, -1])
    x = g.op("RESHAPE", [g.input([8])], g.tensor([]), options=options)
    options = table("DepthwiseConv2DOptions", strideW=1, strideH=1, depthMultiplier=1)
    x = g.op("DEPTHWISE_CONV_2D", [x, weights(g, 1, 2, 2, 2), weights(g, 2)], g.tensor([]), options=options)
    g.returns(g.op("FULLY_CONNECTED", [x, weights(g, 2, 8)], g.tensor([])))
    for tensor in g.graph.tensors:
        tensor.hasRank = False
    for code in g.model.operatorCodes:
        code.builtinCode = 0
    return g.pack()


def annotated() -> bytes:
    g = perceptron()
    g.model.description = "with notes"
    g.model.metadataBuffer = [g.buffer(b"old style")]
    g.metadata("TFLITE_METADATA", bytes(range(256)))
    g.metadata("model_control_dependencies", bytes([1, 1, 1, 0, 4]))
    file = io.BytesIO(g.pack())
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("labels.txt", "cat\ndog\n")
        archive.writestr("vocabulary.txt", "a\n" * 100, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def offset_buffers() -> bytes:
    g, tail, start = perceptron(), b"", 4096
    for buffer in g.model.buffers[1:]:
        buffer.offset, buffer.size = start + len(tail), len(buffer.data)
        tail, buffer.data = tail + bytes(buffer.data), None
    return g.pack().ljust(start, b"\0") + tail


MODELS: dict[str, Callable[[], bytes]] = {
    **{
        make.__name__: make
        for make in (loop, branches, resources, recurrent_state, sparse, nibbles, blockwise)
    },
    **{make.__name__: make for make in (strings, custom, composite, legacy, annotated, offset_buffers)},
    "lstm": lambda: lstm("LSTM", [1, 3], table("LSTMOptions", fusedActivationFunction=4, cellClip=2.0)),
    "sequence_lstm": lambda: lstm(
        "UNIDIRECTIONAL_SEQUENCE_LSTM",
        [1, 2, 3],
        table("UnidirectionalSequenceLSTMOptions", fusedActivationFunction=4),
    ),
    "int8": lambda: quantized("int8", "int32", -3),
    "int16": lambda: quantized("int16", "int64", 0),
    "signatures": lambda: signatures(regular=True),
    "irregular_signatures": lambda: signatures(regular=False),
}


def annotations(file: bytes) -> dict[str, Any]:
    """What a model says that running it does not show."""
    model = unpack(file)
    metadata = model.metadata or []
    codes = [model.operatorCodes[op.opcodeIndex] for graph in model.subgraphs for op in graph.operators]
    composites = [op.builtinOptions2 for graph in model.subgraphs for op in graph.operators]
    found = {
        "description": model.description or b"",
        "graphs": [graph.name or b"" for graph in model.subgraphs],
        "metadata": {it.name: bytes(model.buffers[it.buffer].data) for it in metadata},
        "versions": {(max(it.builtinCode, it.deprecatedBuiltinCode), it.version) for it in codes},
        "unnamed": [bytes(model.buffers[index].data) for index in plain(model.metadataBuffer) or []],
        "signatures": [[port.name for port in it.inputs + it.outputs] for it in model.signatureDefs or []],
        "by offset": any(buffer.offset for buffer in model.buffers),
        "composites": [flexbuffers.Loads(bytes(it.compositeAttributes)) for it in composites if it],
    }
    if zipfile.is_zipfile(io.BytesIO(file)):
        with zipfile.ZipFile(io.BytesIO(file)) as archive:
            found["files"] = {name: archive.read(name) for name in archive.namelist()}
        # Python forgives a zip that has moved; other readers follow the offset of its directory.
        assert file[struct.unpack("I", file[-6:-2])[0] :].startswith(b"PK\1\2")
    return found


def check_file(file: bytes, is_minimal: bool) -> None:
    expected, notes = behaviour(file), annotations(file)
    text, direct = convert(file, ".mlir"), convert(file, ".tflite")
    located = convert(file, ".mlir", "print", "--mlir-print-debuginfo")
    reprinted = parse(text).operation.get_asm(print_generic_op_form=True).encode()
    parse(located)
    # Optimizing changes no bit of these models, since none has rounding that a rule could trade.
    optimized = [convert(file, ".tflite", "opt")] if is_minimal else []
    for result in (*optimized, direct, convert(text, ".tflite"), convert(reprinted, ".tflite")):
        assert behaviour(result) == expected
        assert annotations(result) == notes, (annotations(result), notes)
    assert convert(direct, ".tflite") == direct == convert(located, ".tflite")


REGIONS = b"""
func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>, %flag: tensor<i1>) -> (tensor<2xf32>, tensor<2xf32>) {
  %zero = arith.constant dense<0> : tensor<i32>
  %one = arith.constant dense<1> : tensor<i32>
  %loop:2 = "tfl.while"(%zero, %x) ({
  ^cond(%i: tensor<i32>, %v: tensor<2xf32>):
    %more = tfl.less_equal(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^body(%i: tensor<i32>, %v: tensor<2xf32>):
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
    %less = tfl.sub %v, %y {fused_activation_function = "NONE"} : tensor<2xf32>
    "tfl.yield"(%next, %less) : (tensor<i32>, tensor<2xf32>) -> ()
  }) : (tensor<i32>, tensor<2xf32>) -> (tensor<i32>, tensor<2xf32>)
  %chosen = "tfl.if"(%flag) ({
    %negated = "tfl.neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    "tfl.yield"(%negated) : (tensor<2xf32>) -> ()
  }, {
    "tfl.yield"(%y) : (tensor<2xf32>) -> ()
  }) : (tensor<i1>) -> tensor<2xf32>
  return %loop#1, %chosen : tensor<2xf32>, tensor<2xf32>
}"""

# What an optimizer may leave: outputs that are inputs, constants, or each other.
ALIASES = b"""
func.func @main(%x: tensor<?x2xf32>, %y: tensor<?x?xi32>, %z: tensor<f32>)
    -> (tensor<?x2xf32>, tensor<?x2xf32>, tensor<?x2xf32>, tensor<?x?xi32>,
        tensor<f32>, tensor<2xf32>, tensor<2xf32>)
    attributes {tf.entry_function = {inputs = "x,y,z", outputs = "a,b,c,d,e,f,g"}} {
  %k = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %n = "tfl.neg"(%x) : (tensor<?x2xf32>) -> tensor<?x2xf32>
  return %n, %n, %x, %y, %z, %k, %k
    : tensor<?x2xf32>, tensor<?x2xf32>, tensor<?x2xf32>, tensor<?x?xi32>,
        tensor<f32>, tensor<2xf32>, tensor<2xf32>
}"""


def check_written_by_hand() -> None:
    for inputs, outputs in calls(load(convert(REGIONS, ".tflite"))):
        x, y, flag = inputs
        assert np.array_equal(outputs, [x - y - y, -x if flag else y])
    file = convert(ALIASES, ".tflite")
    assert [port[0] for port in behaviour(file)[:10]] == list("xyzabcdefg")
    for (x, y, z), outputs in calls(load(file)):
        fixed = np.array([1, 2])
        assert all(map(np.array_equal, outputs, [-x, -x, x, y, z, fixed, fixed]))


def main() -> None:
    models = MODELS | {path: Path(path).read_bytes for path in sys.argv[1:]}
    for name, make in models.items():
        print(name, flush=True)
        check_file(make(), is_minimal=name in MODELS)
    check_written_by_hand()
    # Variables are spelled so that LiteRT's exporter, too, makes variables of them.
    file = MODELS["sequence_lstm"]()
    assert behaviour(export(convert(file, ".mlir"))) == behaviour(file)


if __name__ == "__main__":
    main()
