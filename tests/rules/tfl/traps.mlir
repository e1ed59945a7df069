// (x + a) + b -> x + (a + b) is wrong: the inner add clamps first.
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant dense<[0.5, -1.25, 2.0]> : tensor<3xf32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "RELU"} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %c1 = arith.constant dense<[-1.0, 0.75, -3.0]> : tensor<3xf32>
  %1 = "tfl.add"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// -----
// x * 1 and x + 0 are not identities here: each carries a fused activation.
func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "RELU6"} : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  %c1 = arith.constant dense<0.0> : tensor<f32>
  %1 = "tfl.add"(%0, %c1) {fused_activation_function = "RELU_N1_TO_1"} : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// -----
// With beta = 0 the softmax is flat, so it cannot be dropped before arg_max.
func.func @main(%x: tensor<2x4xf32>) -> tensor<2xi32> {
  %0 = "tfl.softmax"(%x) {beta = 0.0 : f32} : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %c0 = arith.constant dense<1> : tensor<i32>
  %1 = "tfl.arg_max"(%0, %c0) : (tensor<2x4xf32>, tensor<i32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

// -----
// Setting RELU on the conv in place is wrong: the neg needs the unclamped value.
func.func @main(%x: tensor<1x3x3x1xf32>) -> (tensor<1x2x2x2xf32>, tensor<1x2x2x2xf32>) {
  %c0 = arith.constant dense<[[[[-1.5], [0.25]], [[2.0], [-1.0]]], [[[0.75], [-2.25]], [[-0.5], [1.25]]]]> : tensor<2x2x2x1xf32>
  %c1 = arith.constant dense<[0.5, -1.25]> : tensor<2xf32>
  %0 = "tfl.conv_2d"(%x, %c0, %c1) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %1 = "tfl.relu"(%0) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %2 = "tfl.neg"(%0) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %1, %2 : tensor<1x2x2x2xf32>, tensor<1x2x2x2xf32>
}

// -----
// The conv already ends in RELU, so the scale and shift after it cannot be folded into its filter and bias.
func.func @main(%x: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
  %c0 = arith.constant dense<[[[[-1.5], [0.25]], [[2.0], [-1.0]]], [[[0.75], [-2.25]], [[-0.5], [1.25]]]]> : tensor<2x2x2x1xf32>
  %c1 = arith.constant dense<[0.5, -1.25]> : tensor<2xf32>
  %0 = "tfl.conv_2d"(%x, %c0, %c1) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "RELU", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %c2 = arith.constant dense<[1.5, -2.0]> : tensor<2xf32>
  %1 = "tfl.mul"(%0, %c2) {fused_activation_function = "NONE"} : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %c3 = arith.constant dense<[-1.0, 0.25]> : tensor<2xf32>
  %2 = "tfl.add"(%1, %c3) {fused_activation_function = "NONE"} : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  return %2 : tensor<1x2x2x2xf32>
}

// -----
// The scale varies along the width, not the channels, so it cannot be folded into the filter.
func.func @main(%x: tensor<1x3x3x1xf32>) -> tensor<1x2x2x2xf32> {
  %c0 = arith.constant dense<[[[[-1.5], [0.25]], [[2.0], [-1.0]]], [[[0.75], [-2.25]], [[-0.5], [1.25]]]]> : tensor<2x2x2x1xf32>
  %c1 = arith.constant dense<[0.5, -1.25]> : tensor<2xf32>
  %0 = "tfl.conv_2d"(%x, %c0, %c1) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %c2 = arith.constant dense<[[3.0], [-0.5]]> : tensor<2x1xf32>
  %1 = "tfl.mul"(%0, %c2) {fused_activation_function = "NONE"} : (tensor<1x2x2x2xf32>, tensor<2x1xf32>) -> tensor<1x2x2x2xf32>
  return %1 : tensor<1x2x2x2xf32>
}

// -----
// x / c -> x * (1 / c) is wrong here: 1 / c overflows to infinity for this subnormal divisor.
func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %c0 = arith.constant dense<1.0e-30> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  %c1 = arith.constant dense<2.0e-39> : tensor<f32>
  %1 = "tfl.div"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// -----
// x + (y - y) has the type of x, but at run time y may have more rows and broadcast x.
func.func @main(%x: tensor<?x2xi32>, %y: tensor<?x2xi32>) -> tensor<?x2xi32> {
  %0 = "tfl.sub"(%y, %y) {fused_activation_function = "NONE"} : (tensor<?x2xi32>, tensor<?x2xi32>) -> tensor<?x2xi32>
  %1 = "tfl.add"(%x, %0) {fused_activation_function = "NONE"} : (tensor<?x2xi32>, tensor<?x2xi32>) -> tensor<?x2xi32>
  return %1 : tensor<?x2xi32>
}

// -----
// A 0 in a shape is a real extent, not 'keep this dimension', and the sum over the empty axis is zeros, not an
// empty tensor.
func.func @main(%x: tensor<0x6xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %c0 = arith.constant dense<[2, 0, 3]> : tensor<3xi32>
  %0 = "tfl.reshape"(%x, %c0) : (tensor<0x6xf32>, tensor<3xi32>) -> tensor<2x0x3xf32>
  %c1 = arith.constant dense<[3, 0]> : tensor<2xi32>
  %1 = "tfl.reshape"(%0, %c1) : (tensor<2x0x3xf32>, tensor<2xi32>) -> tensor<3x0xf32>
  %c2 = arith.constant dense<[1]> : tensor<1xi32>
  %2 = "tfl.sum"(%1, %c2) {keep_dims = false} : (tensor<3x0xf32>, tensor<1xi32>) -> tensor<3xf32>
  %3 = "tfl.add"(%2, %y) {fused_activation_function = "NONE"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %3 : tensor<3xf32>
}

// -----
// Folding the one-element shifts and scales into the weights must keep their order, and the inner shift is one
// value, not a row of the input width.
func.func @main(%x: tensor<1x3xf32>) -> tensor<1x2xf32> {
  %c0 = arith.constant dense<[1.5]> : tensor<1xf32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<1x3xf32>, tensor<1xf32>) -> tensor<1x3xf32>
  %c1 = arith.constant dense<[-2.0]> : tensor<1xf32>
  %1 = "tfl.mul"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<1x3xf32>, tensor<1xf32>) -> tensor<1x3xf32>
  %c2 = arith.constant dense<[[-1.5, 0.25, 2.0], [-1.0, 0.75, -2.25]]> : tensor<2x3xf32>
  %c3 = arith.constant dense<[0.5, -1.25]> : tensor<2xf32>
  %2 = "tfl.fully_connected"(%1, %c2, %c3) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %c4 = arith.constant dense<[-2.0]> : tensor<1xf32>
  %3 = "tfl.mul"(%2, %c4) {fused_activation_function = "NONE"} : (tensor<1x2xf32>, tensor<1xf32>) -> tensor<1x2xf32>
  %c5 = arith.constant dense<[0.75]> : tensor<1xf32>
  %4 = "tfl.add"(%3, %c5) {fused_activation_function = "NONE"} : (tensor<1x2xf32>, tensor<1xf32>) -> tensor<1x2xf32>
  %c6 = arith.constant dense<[3.0]> : tensor<1xf32>
  %5 = "tfl.mul"(%4, %c6) {fused_activation_function = "NONE"} : (tensor<1x2xf32>, tensor<1xf32>) -> tensor<1x2xf32>
  return %5 : tensor<1x2xf32>
}

// -----
// fc(x + c) -> fc(x) with a new bias is wrong: the add also widens x from 1 to 3 columns.
func.func @main(%x: tensor<6x1xf32>) -> tensor<6x2xf32> {
  %c0 = arith.constant dense<[0.5, -1.25, 2.0]> : tensor<3xf32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<6x1xf32>, tensor<3xf32>) -> tensor<6x3xf32>
  %c1 = arith.constant dense<[[-1.5, 0.25, 2.0], [-1.0, 0.75, -2.25]]> : tensor<2x3xf32>
  %c2 = arith.constant dense<[0.5, -1.25]> : tensor<2xf32>
  %1 = "tfl.fully_connected"(%0, %c1, %c2) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<6x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<6x2xf32>
  return %1 : tensor<6x2xf32>
}

// -----
// fc(x * c, w) -> fc(x, w * c) is wrong: the mul also widens x from 1 to 3 columns.
func.func @main(%x: tensor<6x1xf32>) -> tensor<6x2xf32> {
  %c0 = arith.constant dense<[0.5, -1.25, 2.0]> : tensor<3xf32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<6x1xf32>, tensor<3xf32>) -> tensor<6x3xf32>
  %c1 = arith.constant dense<[[-1.5, 0.25, 2.0], [-1.0, 0.75, -2.25]]> : tensor<2x3xf32>
  %c2 = arith.constant dense<[0.5, -1.25]> : tensor<2xf32>
  %1 = "tfl.fully_connected"(%0, %c1, %c2) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<6x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<6x2xf32>
  return %1 : tensor<6x2xf32>
}

// -----
// A one-element addend cannot become the bias as it is: the kernel wants one bias value per output unit.
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %c0 = arith.constant dense<[[-1.5, 0.25, 2.0], [-1.0, 0.75, -2.25]]> : tensor<2x3xf32>
  %0 = "tfl.no_value"() {value = unit} : () -> none
  %1 = "tfl.fully_connected"(%x, %c0, %0) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x3xf32>, tensor<2x3xf32>, none) -> tensor<2x2xf32>
  %c1 = arith.constant dense<[1.75]> : tensor<1xf32>
  %2 = "tfl.add"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<1xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// -----
// The scale belongs on the rows of the weights. With square weights, w * c also type-checks but scales the
// columns.
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant dense<[[-1.5, 0.25, 2.0], [-1.0, 0.75, -2.25], [-0.5, 1.25, -1.75]]> : tensor<3x3xf32>
  %c1 = arith.constant dense<[0.5, -1.25, 2.0]> : tensor<3xf32>
  %0 = "tfl.fully_connected"(%x, %c0, %c1) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x3xf32>, tensor<3x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %c2 = arith.constant dense<[2.0, -0.5, 3.0]> : tensor<3xf32>
  %1 = "tfl.mul"(%0, %c2) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// -----
// Folding the dequantize gives the same values, but doubles the size of the weights.
func.func @main(%x: tensor<2x64xf32>) -> tensor<2x64xf32> {
  %half = "tfl.pseudo_const"() {value = dense<0.25> : tensor<64x64xf16>} : () -> tensor<64x64xf16>
  %w = "tfl.dequantize"(%half) : (tensor<64x64xf16>) -> tensor<64x64xf32>
  %none = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x64xf32>, tensor<64x64xf32>, none) -> tensor<2x64xf32>
  return %0 : tensor<2x64xf32>
}

// -----
// l2_normalization works on the last axis only; this sum runs over both.
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tfl.square"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %c0 = arith.constant dense<[0, 1]> : tensor<2xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = true} : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<1x1xf32>
  %2 = "tfl.rsqrt"(%1) : (tensor<1x1xf32>) -> tensor<1x1xf32>
  %3 = "tfl.mul"(%x, %2) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<1x1xf32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}

// -----
// Without keep_dims the row norms broadcast along the columns, so this is not l2_normalization.
func.func @main(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %0 = "tfl.square"(%x) : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = false} : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3xf32>
  %2 = "tfl.rsqrt"(%1) : (tensor<3xf32>) -> tensor<3xf32>
  %3 = "tfl.mul"(%x, %2) {fused_activation_function = "NONE"} : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %3 : tensor<3x3xf32>
}

// -----
// max(x * a, x) is leaky_relu(x, a) only for a <= 1. Here a = 2.5.
func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %c0 = arith.constant dense<2.5> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  %1 = "tfl.maximum"(%0, %x) : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// -----
// max(x * a, x) -> leaky_relu(x) loses the rank that the one-element alpha adds.
func.func @main(%x: tensor<4xf32>) -> tensor<1x4xf32> {
  %c0 = arith.constant dense<[[0.25]]> : tensor<1x1xf32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<1x1xf32>) -> tensor<1x4xf32>
  %1 = "tfl.maximum"(%0, %x) : (tensor<1x4xf32>, tensor<4xf32>) -> tensor<1x4xf32>
  return %1 : tensor<1x4xf32>
}

// -----
// (x + c) - c -> x is wrong: adding 1.5 * 2^23 and taking it away is how this program rounds to whole numbers.
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c = arith.constant dense<12582912.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %1 = "tfl.sub"(%0, %c) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// -----
// The reshapes around the matmul cannot be dropped: with adj_x the merged axis is the one summed over.
func.func @main(%x: tensor<2x2x4xf32>, %y: tensor<4x3xf32>) -> tensor<2x2x3xf32> {
  %c0 = arith.constant dense<[4, 4]> : tensor<2xi32>
  %0 = "tfl.reshape"(%x, %c0) : (tensor<2x2x4xf32>, tensor<2xi32>) -> tensor<4x4xf32>
  %1 = "tfl.batch_matmul"(%0, %y) {adj_x = true, adj_y = false} : (tensor<4x4xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  %c1 = arith.constant dense<[2, 2, 3]> : tensor<3xi32>
  %2 = "tfl.reshape"(%1, %c1) : (tensor<4x3xf32>, tensor<3xi32>) -> tensor<2x2x3xf32>
  return %2 : tensor<2x2x3xf32>
}

// -----
// Not a relu: only the first three bounds are zero.
func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %c0 = arith.constant dense<[0.0, 0.0, 0.0, 0.5]> : tensor<4xf32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<2x4xf32>, tensor<4xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// -----
// max(x, zeros) -> relu(x) is wrong: the zeros also broadcast x to a larger shape.
func.func @main(%x: tensor<1x4xf32>) -> tensor<3x4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<3x4xf32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<1x4xf32>, tensor<3x4xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

// -----
// A relu before quantize is redundant only when the zero point is the lowest code. Here negative values fit.
func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %0 = "tfl.relu"(%x) : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %1 = "tfl.quantize"(%0) {qtype = tensor<2x4x!quant.uniform<i8:f32, 0.125:5>>} : (tensor<2x4xf32>) -> tensor<2x4x!quant.uniform<i8:f32, 0.125:5>>
  %2 = "tfl.dequantize"(%1) : (tensor<2x4x!quant.uniform<i8:f32, 0.125:5>>) -> tensor<2x4xf32>
  return %2 : tensor<2x4xf32>
}

// -----
// This relu also changes scale and zero point. Fusing it into the add loses the add's own saturation.
func.func @main(%x: tensor<2x4xf32>, %y: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %0 = "tfl.quantize"(%x) {qtype = tensor<2x4x!quant.uniform<i8:f32, 0.125:0>>} : (tensor<2x4xf32>) -> tensor<2x4x!quant.uniform<i8:f32, 0.125:0>>
  %1 = "tfl.quantize"(%y) {qtype = tensor<2x4x!quant.uniform<i8:f32, 0.125:0>>} : (tensor<2x4xf32>) -> tensor<2x4x!quant.uniform<i8:f32, 0.125:0>>
  %2 = "tfl.add"(%0, %1) {fused_activation_function = "NONE"} : (tensor<2x4x!quant.uniform<i8:f32, 0.125:0>>, tensor<2x4x!quant.uniform<i8:f32, 0.125:0>>) -> tensor<2x4x!quant.uniform<i8:f32, 0.03125:0>>
  %3 = "tfl.relu"(%2) : (tensor<2x4x!quant.uniform<i8:f32, 0.03125:0>>) -> tensor<2x4x!quant.uniform<i8:f32, 0.0625:-128>>
  %4 = "tfl.dequantize"(%3) : (tensor<2x4x!quant.uniform<i8:f32, 0.0625:-128>>) -> tensor<2x4xf32>
  return %4 : tensor<2x4xf32>
}

// -----
// This relu also changes scale and zero point, which max_pool cannot do, so it cannot be fused into the pool.
func.func @main(%x: tensor<1x4x4x1xf32>) -> tensor<1x2x2x1xf32> {
  %0 = "tfl.quantize"(%x) {qtype = tensor<1x4x4x1x!quant.uniform<i8:f32, 0.125:0>>} : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1x!quant.uniform<i8:f32, 0.125:0>>
  %1 = "tfl.max_pool_2d"(%0) {filter_height = 2 : i32, filter_width = 2 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 2 : i32, stride_w = 2 : i32} : (tensor<1x4x4x1x!quant.uniform<i8:f32, 0.125:0>>) -> tensor<1x2x2x1x!quant.uniform<i8:f32, 0.125:0>>
  %2 = "tfl.relu"(%1) : (tensor<1x2x2x1x!quant.uniform<i8:f32, 0.125:0>>) -> tensor<1x2x2x1x!quant.uniform<i8:f32, 0.015625:-128>>
  %3 = "tfl.dequantize"(%2) : (tensor<1x2x2x1x!quant.uniform<i8:f32, 0.015625:-128>>) -> tensor<1x2x2x1xf32>
  return %3 : tensor<1x2x2x1xf32>
}

// -----
// random_uniform has only constant operands but must not be folded: every invocation draws new values.
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant dense<[2, 3]> : tensor<2xi32>
  %0 = "tfl.random_uniform"(%c0) {seed = 11 : i64, seed2 = 5 : i64} : (tensor<2xi32>) -> tensor<2x3xf32>
  %1 = "tfl.add"(%x, %0) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// -----
// The bounds are 0 and 1, but the upper one broadcasts x, so relu_0_to_1(x) has the wrong shape.
func.func @main(%x: tensor<4xf32>) -> tensor<2x4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<2x4xf32>
  %0 = "tfl.minimum"(%x, %c0) : (tensor<4xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
  %c1 = arith.constant dense<0.0> : tensor<f32>
  %1 = "tfl.maximum"(%0, %c1) : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// -----
// The bounds are -1 and 1, but the lower one broadcasts x, so relu_n1_to_1(x) has the wrong shape.
func.func @main(%x: tensor<3x1xf32>) -> tensor<3x4xf32> {
  %c0 = arith.constant dense<-1.0> : tensor<3x4xf32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<3x1xf32>, tensor<3x4xf32>) -> tensor<3x4xf32>
  %c1 = arith.constant dense<1.0> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c1) : (tensor<3x4xf32>, tensor<f32>) -> tensor<3x4xf32>
  return %1 : tensor<3x4xf32>
}

// -----
// Not a relu6: the upper bound is the float just above 6.
func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %0 = "tfl.relu"(%x) : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %c0 = arith.constant dense<6.0000005> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c0) : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// -----
// Not a relu6: the 6 is the lower bound and the 0 the upper, so the result is always 0.
func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %c0 = arith.constant dense<6.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  %c1 = arith.constant dense<0.0> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c1) : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// -----
// This is an integer clamp to [0, 6]. relu6 on i32 passes the verifier but has no kernel.
func.func @main(%x: tensor<2x4xi32>) -> tensor<2x4xi32> {
  %c0 = arith.constant dense<0> : tensor<i32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<2x4xi32>, tensor<i32>) -> tensor<2x4xi32>
  %c1 = arith.constant dense<6> : tensor<i32>
  %1 = "tfl.minimum"(%0, %c1) : (tensor<2x4xi32>, tensor<i32>) -> tensor<2x4xi32>
  return %1 : tensor<2x4xi32>
}

// -----
// min(relu(x), 6) -> relu6(x) loses the rank that the one-element bound adds.
func.func @main(%x: tensor<4xf32>) -> tensor<1x4xf32> {
  %0 = "tfl.relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<[[6.0]]> : tensor<1x1xf32>
  %1 = "tfl.minimum"(%0, %c0) : (tensor<4xf32>, tensor<1x1xf32>) -> tensor<1x4xf32>
  return %1 : tensor<1x4xf32>
}

// -----
// relu commutes with max_pool but not with average_pool.
func.func @main(%x: tensor<1x4x4x1xf32>) -> tensor<1x2x2x1xf32> {
  %0 = "tfl.relu"(%x) : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  %1 = "tfl.average_pool_2d"(%0) {filter_height = 2 : i32, filter_width = 2 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 2 : i32, stride_w = 2 : i32} : (tensor<1x4x4x1xf32>) -> tensor<1x2x2x1xf32>
  return %1 : tensor<1x2x2x1xf32>
}

// -----
// The clamps cannot be hoisted over the concatenation: one operand has relu, the other relu6.
func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x6xf32> {
  %0 = "tfl.relu"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = "tfl.relu6"(%y) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = "tfl.concatenation"(%0, %1) {axis = 1 : i32, fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x6xf32>
  return %2 : tensor<2x6xf32>
}

// -----
// relu commutes with reduce_max only over a non-empty axis: the empty maximum is negative.
func.func @main(%x: tensor<2x0xf32>) -> tensor<2xf32> {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %0 = "tfl.reduce_max"(%x, %c0) {keep_dims = false} : (tensor<2x0xf32>, tensor<1xi32>) -> tensor<2xf32>
  %1 = "tfl.relu"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// -----
// maximum has a builtin f16 kernel and relu does not, so max(x, 0) -> relu(x) gives a model that cannot run.
func.func @main(%x: tensor<2x4xf16>) -> tensor<2x4xf16> {
  %c0 = arith.constant dense<0.0> : tensor<f16>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<2x4xf16>, tensor<f16>) -> tensor<2x4xf16>
  return %0 : tensor<2x4xf16>
}

// -----
// concatenation has a fused_activation_function attribute, but builtin kernels refuse it and XNNPACK ignores it.
func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x6xf32> {
  %0 = "tfl.concatenation"(%x, %y) {axis = 1 : i32, fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x6xf32>
  %1 = "tfl.relu"(%0) : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %1 : tensor<2x6xf32>
}

// -----
// relu commutes with zero padding, but here the fill value is negative and must be clamped too.
func.func @main(%x: tensor<2x3xf32>) -> tensor<3x4xf32> {
  %c0 = arith.constant dense<[[1, 0], [0, 1]]> : tensor<2x2xi32>
  %c1 = arith.constant dense<-1.5> : tensor<f32>
  %0 = "tfl.padv2"(%x, %c0, %c1) : (tensor<2x3xf32>, tensor<2x2xi32>, tensor<f32>) -> tensor<3x4xf32>
  %1 = "tfl.relu"(%0) : (tensor<3x4xf32>) -> tensor<3x4xf32>
  return %1 : tensor<3x4xf32>
}

// -----
// conv(x + c) -> conv(x) with a new bias is wrong under SAME padding: the border zeros are not shifted.
func.func @main(%x: tensor<1x3x3x1xf32>) -> tensor<1x3x3x2xf32> {
  %c0 = arith.constant dense<1.5> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<1x3x3x1xf32>, tensor<f32>) -> tensor<1x3x3x1xf32>
  %c1 = arith.constant dense<[[[[-1.5], [0.25], [2.0]], [[-1.0], [0.75], [-2.25]], [[-0.5], [1.25], [-1.75]]], [[[2.5], [1.75], [-1.25]], [[0.5], [2.25], [-0.75]], [[1.0], [-2.0], [-0.25]]]]> : tensor<2x3x3x1xf32>
  %c2 = arith.constant dense<[0.5, -1.25]> : tensor<2xf32>
  %1 = "tfl.conv_2d"(%0, %c1, %c2) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x3x3x1xf32>, tensor<2x3x3x1xf32>, tensor<2xf32>) -> tensor<1x3x3x2xf32>
  return %1 : tensor<1x3x3x2xf32>
}

// -----
// Packing elements 0, 1 and 2 gives back x only if x has exactly three. It has five.
func.func @main(%x: tensor<5xf32>) -> tensor<3xf32> {
  %c0 = arith.constant dense<[0]> : tensor<1xi32>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %0 = "tfl.slice"(%x, %c0, %c1) : (tensor<5xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xf32>
  %c2 = arith.constant dense<[]> : tensor<0xi32>
  %1 = "tfl.reshape"(%0, %c2) : (tensor<1xf32>, tensor<0xi32>) -> tensor<f32>
  %c3 = arith.constant dense<[1]> : tensor<1xi32>
  %c4 = arith.constant dense<[1]> : tensor<1xi32>
  %2 = "tfl.slice"(%x, %c3, %c4) : (tensor<5xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xf32>
  %c5 = arith.constant dense<[]> : tensor<0xi32>
  %3 = "tfl.reshape"(%2, %c5) : (tensor<1xf32>, tensor<0xi32>) -> tensor<f32>
  %c6 = arith.constant dense<[2]> : tensor<1xi32>
  %c7 = arith.constant dense<[1]> : tensor<1xi32>
  %4 = "tfl.slice"(%x, %c6, %c7) : (tensor<5xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xf32>
  %c8 = arith.constant dense<[]> : tensor<0xi32>
  %5 = "tfl.reshape"(%4, %c8) : (tensor<1xf32>, tensor<0xi32>) -> tensor<f32>
  %6 = "tfl.pack"(%1, %3, %5) {axis = 0 : i32, values_count = 3 : i32} : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<3xf32>
  %7 = "tfl.neg"(%6) : (tensor<3xf32>) -> tensor<3xf32>
  return %7 : tensor<3xf32>
}

// -----
// TANH is a legal fused_activation_function value, but the add kernel does not apply it.
func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tfl.add"(%x, %y) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = "tfl.tanh"(%0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// -----
// A tile may be replaced by implicit broadcasting only on extent-1 axes. This one repeats an axis of extent 2.
func.func @main(%x: tensor<2x3xf32>, %y: tensor<4x3xf32>) -> tensor<4x3xf32> {
  %c0 = arith.constant dense<[2, 1]> : tensor<2xi32>
  %0 = "tfl.tile"(%x, %c0) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %1 = "tfl.add"(%0, %y) {fused_activation_function = "NONE"} : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  return %1 : tensor<4x3xf32>
}

// -----
// The shapes line up as if the two transposes cancelled, but they swap different pairs of axes.
func.func @main(%x: tensor<1x2x2x2xf32>) -> tensor<2x2x2xf32> {
  %c0 = arith.constant dense<[0, 2, 1, 3]> : tensor<4xi32>
  %0 = "tfl.transpose"(%x, %c0) : (tensor<1x2x2x2xf32>, tensor<4xi32>) -> tensor<1x2x2x2xf32>
  %c1 = arith.constant dense<[2, 2, 2]> : tensor<3xi32>
  %1 = "tfl.reshape"(%0, %c1) : (tensor<1x2x2x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  %c2 = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
  %2 = "tfl.transpose"(%1, %c2) : (tensor<2x2x2xf32>, tensor<3xi32>) -> tensor<2x2x2xf32>
  return %2 : tensor<2x2x2xf32>
}

// -----
// The two reads look identical, but a write lies between them, so they must not be merged or moved.
func.func @main(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tfl.var_handle"() {container = "", shared_name = "cell"} : () -> tensor<!tf_type.resource<tensor<2x3xf32>>>
  "tfl.assign_variable"(%0, %x) : (tensor<!tf_type.resource<tensor<2x3xf32>>>, tensor<2x3xf32>) -> ()
  %1 = "tfl.read_variable"(%0) : (tensor<!tf_type.resource<tensor<2x3xf32>>>) -> tensor<2x3xf32>
  "tfl.assign_variable"(%0, %y) : (tensor<!tf_type.resource<tensor<2x3xf32>>>, tensor<2x3xf32>) -> ()
  %2 = "tfl.read_variable"(%0) : (tensor<!tf_type.resource<tensor<2x3xf32>>>) -> tensor<2x3xf32>
  %c0 = arith.constant dense<1.5> : tensor<f32>
  %3 = "tfl.mul"(%1, %c0) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %4 = "tfl.sub"(%3, %2) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %4 : tensor<2x3xf32>
}

// -----
// Zero padding is not SAME padding for average_pool: SAME leaves the border cells out of the divisor.
func.func @main(%x: tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32> {
  %c0 = arith.constant dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>
  %0 = "tfl.pad"(%x, %c0) : (tensor<1x3x3x2xf32>, tensor<4x2xi32>) -> tensor<1x5x5x2xf32>
  %1 = "tfl.average_pool_2d"(%0) {filter_height = 3 : i32, filter_width = 3 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x5x5x2xf32>) -> tensor<1x3x3x2xf32>
  return %1 : tensor<1x3x3x2xf32>
}

// -----
// Zero padding is not SAME padding for max_pool: the zeros win over negative windows.
func.func @main(%x: tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32> {
  %c0 = arith.constant dense<[[0, 0], [1, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>
  %0 = "tfl.pad"(%x, %c0) : (tensor<1x3x3x2xf32>, tensor<4x2xi32>) -> tensor<1x5x5x2xf32>
  %1 = "tfl.max_pool_2d"(%0) {filter_height = 3 : i32, filter_width = 3 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x5x5x2xf32>) -> tensor<1x3x3x2xf32>
  return %1 : tensor<1x3x3x2xf32>
}
