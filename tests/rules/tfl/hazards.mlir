// Equal state constants are two variables, and stay two constants.
func.func @main(%a0: tensor<1x3x2xf32>) -> (tensor<1x3x2xf32>) {
  %v0 = "tfl.pseudo_const"() {value = dense<0.1> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %v1 = "tfl.pseudo_const"() {value = dense<0.2> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %v2 = "tfl.pseudo_const"() {value = dense<0.3> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %v3 = "tfl.pseudo_const"() {value = dense<0.4> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %v4 = "tfl.pseudo_const"() {value = dense<0.5> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %v5 = "tfl.pseudo_const"() {value = dense<0.6> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %v6 = "tfl.pseudo_const"() {value = dense<0.7> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %v7 = "tfl.pseudo_const"() {value = dense<0.8> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %v8 = "tfl.no_value"() {value} : () -> none
  %v9 = "tfl.pseudo_const"() {value = dense<0.01> : tensor<2xf32>} : () -> tensor<2xf32>
  %v10 = "tfl.pseudo_const"() {value = dense<0.02> : tensor<2xf32>} : () -> tensor<2xf32>
  %v11 = "tfl.pseudo_const"() {value = dense<0.03> : tensor<2xf32>} : () -> tensor<2xf32>
  %v12 = "tfl.pseudo_const"() {value = dense<0.04> : tensor<2xf32>} : () -> tensor<2xf32>
  %v13 = "tfl.pseudo_const"() {value = dense<0.0> : tensor<1x2xf32>} : () -> tensor<1x2xf32>
  %v14 = "tfl.pseudo_const"() {value = dense<0.0> : tensor<1x2xf32>} : () -> tensor<1x2xf32>
  %v15 = "tfl.unidirectional_sequence_lstm"(%a0, %v0, %v1, %v2, %v3, %v4, %v5, %v6, %v7, %v8, %v8, %v8, %v9, %v10, %v11, %v12, %v8, %v8, %v13, %v14, %v8, %v8, %v8, %v8) {fused_activation_function = "TANH", time_major = false, cell_clip = 0.0 : f32, proj_clip = 0.0 : f32} : (tensor<1x3x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, none, none, none, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, none, none, tensor<1x2xf32>, tensor<1x2xf32>, none, none, none, none) -> tensor<1x3x2xf32>
  return %v15 : tensor<1x3x2xf32>
}

// -----
// The epsilon would vanish in 1 + 1e-10, and it matters where 1 - p is zero.
func.func @main(%a0: tensor<8xf32>) -> (tensor<8xf32>) {
  %v0 = "tfl.relu_0_to_1"(%a0) : (tensor<8xf32>) -> tensor<8xf32>
  %v1 = "tfl.pseudo_const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %v2 = "tfl.sub"(%v1, %v0) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<8xf32>) -> tensor<8xf32>
  %v3 = "tfl.pseudo_const"() {value = dense<1.0e-10> : tensor<f32>} : () -> tensor<f32>
  %v4 = "tfl.add"(%v2, %v3) {fused_activation_function = "NONE"} : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  %v5 = "tfl.log"(%v4) : (tensor<8xf32>) -> tensor<8xf32>
  return %v5 : tensor<8xf32>
}

// -----
// Nor may it vanish in a bias.
func.func @main(%a0: tensor<1x2x2x2xf32>) -> (tensor<1x2x2x2xf32>) {
  %v0 = "tfl.relu_0_to_1"(%a0) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %v1 = "tfl.pseudo_const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %v2 = "tfl.sub"(%v1, %v0) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %v3 = "tfl.pseudo_const"() {value = dense<1.0e-10> : tensor<f32>} : () -> tensor<f32>
  %v4 = "tfl.add"(%v2, %v3) {fused_activation_function = "NONE"} : (tensor<1x2x2x2xf32>, tensor<f32>) -> tensor<1x2x2x2xf32>
  %v5 = "tfl.log"(%v4) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %v5 : tensor<1x2x2x2xf32>
}

// -----
// A mask of -10000 is no ordinary number, and does not move into a bias.
func.func @main(%a0: tensor<4x2xf32>, %a1: tensor<4x3xi1>) -> (tensor<4x3xf32>) {
  %v0 = "tfl.cast"(%a1) : (tensor<4x3xi1>) -> tensor<4x3xf32>
  %v1 = "tfl.pseudo_const"() {value = dense<[[0.1,0.2],[0.3,-0.1],[0.05,0.4]]> : tensor<3x2xf32>} : () -> tensor<3x2xf32>
  %v2 = "tfl.pseudo_const"() {value = dense<[0.1,0.2,0.3]> : tensor<3xf32>} : () -> tensor<3xf32>
  %v3 = "tfl.fully_connected"(%a0, %v1, %v2) {keep_num_dims = false, weights_format = "DEFAULT", fused_activation_function = "NONE"} : (tensor<4x2xf32>, tensor<3x2xf32>, tensor<3xf32>) -> tensor<4x3xf32>
  %v4 = "tfl.pseudo_const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %v5 = "tfl.sub"(%v4, %v0) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  %v6 = "tfl.pseudo_const"() {value = dense<-10000.0> : tensor<f32>} : () -> tensor<f32>
  %v7 = "tfl.mul"(%v5, %v6) {fused_activation_function = "NONE"} : (tensor<4x3xf32>, tensor<f32>) -> tensor<4x3xf32>
  %v8 = "tfl.add"(%v3, %v7) {fused_activation_function = "NONE"} : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  %v9 = "tfl.softmax"(%v8) {beta = 1.0 : f32} : (tensor<4x3xf32>) -> tensor<4x3xf32>
  return %v9 : tensor<4x3xf32>
}

// -----
// A floor would magnify the rounding of 1 / 41.
func.func @main(%a0: tensor<64xi32>) -> (tensor<64xf32>) {
  %v0 = "tfl.pseudo_const"() {value = dense<41> : tensor<i32>} : () -> tensor<i32>
  %v1 = "tfl.mul"(%a0, %v0) {fused_activation_function = "NONE"} : (tensor<64xi32>, tensor<i32>) -> tensor<64xi32>
  %v2 = "tfl.cast"(%v1) : (tensor<64xi32>) -> tensor<64xf32>
  %v3 = "tfl.pseudo_const"() {value = dense<41.0> : tensor<f32>} : () -> tensor<f32>
  %v4 = "tfl.div"(%v2, %v3) {fused_activation_function = "NONE"} : (tensor<64xf32>, tensor<f32>) -> tensor<64xf32>
  %v5 = "tfl.floor"(%v4) : (tensor<64xf32>) -> tensor<64xf32>
  return %v5 : tensor<64xf32>
}

// -----
// So would a cast to an integer.
func.func @main(%a0: tensor<64xi32>) -> (tensor<64xi32>) {
  %v0 = "tfl.pseudo_const"() {value = dense<41> : tensor<i32>} : () -> tensor<i32>
  %v1 = "tfl.mul"(%a0, %v0) {fused_activation_function = "NONE"} : (tensor<64xi32>, tensor<i32>) -> tensor<64xi32>
  %v2 = "tfl.cast"(%v1) : (tensor<64xi32>) -> tensor<64xf32>
  %v3 = "tfl.pseudo_const"() {value = dense<41.0> : tensor<f32>} : () -> tensor<f32>
  %v4 = "tfl.div"(%v2, %v3) {fused_activation_function = "NONE"} : (tensor<64xf32>, tensor<f32>) -> tensor<64xf32>
  %v5 = "tfl.cast"(%v4) : (tensor<64xf32>) -> tensor<64xi32>
  return %v5 : tensor<64xi32>
}

// -----
// The constant adds channels, so it cannot become the bias.
func.func @main(%a0: tensor<?x2x2x1xf32>) -> (tensor<?x2x2x3xf32>) {
  %v0 = "tfl.shape"(%a0) : (tensor<?x2x2x1xf32>) -> tensor<4xi32>
  %v1 = "tfl.pseudo_const"() {value = dense<2.0> : tensor<1x1x1x1xf32>} : () -> tensor<1x1x1x1xf32>
  %v2 = "tfl.no_value"() {value} : () -> none
  %v3 = "tfl.transpose_conv"(%v0, %v1, %a0, %v2) {padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32, fused_activation_function = "NONE"} : (tensor<4xi32>, tensor<1x1x1x1xf32>, tensor<?x2x2x1xf32>, none) -> tensor<?x2x2x1xf32>
  %v4 = "tfl.pseudo_const"() {value = dense<[1.5,2.0,3.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %v5 = "tfl.mul"(%v3, %v4) {fused_activation_function = "NONE"} : (tensor<?x2x2x1xf32>, tensor<3xf32>) -> tensor<?x2x2x3xf32>
  return %v5 : tensor<?x2x2x3xf32>
}

// -----
// The constant adds channels, so it cannot move into the filter.
func.func @main(%a0: tensor<1x4x4x1xf32>) -> (tensor<1x3x3x3xf32>) {
  %v0 = "tfl.pseudo_const"() {value = dense<[[[[1.0],[2.0]],[[3.0],[4.0]]]]> : tensor<1x2x2x1xf32>} : () -> tensor<1x2x2x1xf32>
  %v1 = "tfl.pseudo_const"() {value = dense<0.5> : tensor<1xf32>} : () -> tensor<1xf32>
  %v2 = "tfl.depthwise_conv_2d"(%a0, %v0, %v1) {padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, depth_multiplier = 1 : i32, fused_activation_function = "NONE"} : (tensor<1x4x4x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>) -> tensor<1x3x3x1xf32>
  %v3 = "tfl.pseudo_const"() {value = dense<[1.5,2.0,3.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %v4 = "tfl.mul"(%v2, %v3) {fused_activation_function = "NONE"} : (tensor<1x3x3x1xf32>, tensor<3xf32>) -> tensor<1x3x3x3xf32>
  return %v4 : tensor<1x3x3x3xf32>
}

// -----
// The gather kernel does not read 4-bit values as they are stored.
func.func @main(%a0: tensor<2xi32>) -> (tensor<2x3xf32>) {
  %v0 = "tfl.pseudo_qconst"() {qtype = tensor<4x3x!quant.uniform<i4:f32, 0.5>>, value = dense<[[1,2,3],[4,5,6],[7,-1,-2],[-3,-4,-5]]> : tensor<4x3xi4>} : () -> tensor<4x3x!quant.uniform<i4:f32, 0.5>>
  %v1 = "tfl.dequantize"(%v0) : (tensor<4x3x!quant.uniform<i4:f32, 0.5>>) -> tensor<4x3xf32>
  %v2 = "tfl.gather"(%v1, %a0) {axis = 0 : i32, batch_dims = 0 : i32} : (tensor<4x3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  return %v2 : tensor<2x3xf32>
}

// -----
// A hybrid convolution quantizes its input, so the pool cannot come first.
func.func @main(%a0: tensor<1x4x4x2xf32>) -> (tensor<1x1x1x2xf32>) {
  %v0 = "tfl.pseudo_qconst"() {qtype = tensor<2x1x1x2x!quant.uniform<i8<-127:127>:f32, 0.02>>, value = dense<[[[[100,-50]]],[[[33,127]]]]> : tensor<2x1x1x2xi8>} : () -> tensor<2x1x1x2x!quant.uniform<i8<-127:127>:f32, 0.02>>
  %v1 = "tfl.pseudo_const"() {value = dense<0.0> : tensor<2xf32>} : () -> tensor<2xf32>
  %v2 = "tfl.conv_2d"(%a0, %v0, %v1) {padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE"} : (tensor<1x4x4x2xf32>, tensor<2x1x1x2x!quant.uniform<i8<-127:127>:f32, 0.02>>, tensor<2xf32>) -> tensor<1x4x4x2xf32>
  %v3 = "tfl.average_pool_2d"(%v2) {padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32, filter_height = 4 : i32, filter_width = 4 : i32, fused_activation_function = "NONE"} : (tensor<1x4x4x2xf32>) -> tensor<1x1x1x2xf32>
  return %v3 : tensor<1x1x1x2xf32>
}

// -----
// With keep_dims a quantized mean runs another kernel, which rounds differently.
func.func @main(%a0: tensor<2x5x5x8x!quant.uniform<i8:f32, 0.1:3>>) -> (tensor<2x8xf32>) {
  %v0 = "tfl.pseudo_const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %v1 = "tfl.mean"(%a0, %v0) {keep_dims = true} : (tensor<2x5x5x8x!quant.uniform<i8:f32, 0.1:3>>, tensor<2xi32>) -> tensor<2x1x1x8x!quant.uniform<i8:f32, 0.1:3>>
  %v2 = "tfl.pseudo_const"() {value = dense<[2, 8]> : tensor<2xi32>} : () -> tensor<2xi32>
  %v3 = "tfl.reshape"(%v1, %v2) : (tensor<2x1x1x8x!quant.uniform<i8:f32, 0.1:3>>, tensor<2xi32>) -> tensor<2x8x!quant.uniform<i8:f32, 0.1:3>>
  %v4 = "tfl.dequantize"(%v3) : (tensor<2x8x!quant.uniform<i8:f32, 0.1:3>>) -> tensor<2x8xf32>
  return %v4 : tensor<2x8xf32>
}

// -----
// The kernel saturates at -128 whatever the type says, so the clamp is needed.
func.func @main(%a0: tensor<8xf32>) -> (tensor<8xf32>) {
  %v0 = "tfl.relu"(%a0) : (tensor<8xf32>) -> tensor<8xf32>
  %v1 = "tfl.quantize"(%v0) {qtype = tensor<8x!quant.uniform<i8<-127:127>:f32, 0.1:-127>>} : (tensor<8xf32>) -> tensor<8x!quant.uniform<i8<-127:127>:f32, 0.1:-127>>
  %v2 = "tfl.dequantize"(%v1) : (tensor<8x!quant.uniform<i8<-127:127>:f32, 0.1:-127>>) -> tensor<8xf32>
  return %v2 : tensor<8xf32>
}

// -----
// For the same reason, a constant outside the narrow range is left to the kernel.
func.func @main(%a0: tensor<3xf32>) -> (tensor<3xf32>) {
  %v0 = "tfl.pseudo_const"() {value = dense<[-100.0,2.0,30.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %v1 = "tfl.quantize"(%v0) {qtype = tensor<3x!quant.uniform<i8<-127:127>:f32, 0.02>>} : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8<-127:127>:f32, 0.02>>
  %v2 = "tfl.dequantize"(%v1) : (tensor<3x!quant.uniform<i8<-127:127>:f32, 0.02>>) -> tensor<3xf32>
  %v3 = "tfl.add"(%a0, %v2) {fused_activation_function = "NONE"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %v3 : tensor<3xf32>
}

// -----
// The softmax kernel crashes on an empty axis.
func.func @main(%a0: tensor<2x0xf32>) -> (tensor<2x0xf32>) {
  %v0 = "tfl.exp"(%a0) : (tensor<2x0xf32>) -> tensor<2x0xf32>
  %v1 = "tfl.pseudo_const"() {value = dense<[1]> : tensor<1xi32>} : () -> tensor<1xi32>
  %v2 = "tfl.sum"(%v0, %v1) {keep_dims = true} : (tensor<2x0xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %v3 = "tfl.div"(%v0, %v2) {fused_activation_function = "NONE"} : (tensor<2x0xf32>, tensor<2x1xf32>) -> tensor<2x0xf32>
  return %v3 : tensor<2x0xf32>
}

// -----
// An infinite scale does not commute with relu.
func.func @main(%a0: tensor<8xf32>) -> (tensor<8xf32>) {
  %v0 = "tfl.relu"(%a0) : (tensor<8xf32>) -> tensor<8xf32>
  %v1 = "tfl.pseudo_const"() {value = dense<0x7F800000> : tensor<f32>} : () -> tensor<f32>
  %v2 = "tfl.mul"(%v0, %v1) {fused_activation_function = "NONE"} : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  %v3 = "tfl.pseudo_const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %v4 = "tfl.minimum"(%v2, %v3) : (tensor<8xf32>, tensor<f32>) -> tensor<8xf32>
  return %v4 : tensor<8xf32>
}
