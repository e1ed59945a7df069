// RUN: isomer opt

// The transpose becomes a reshape, through which the mul would overwrite %1.
func.func @read_later(%x: tensor<1x4xf32>, %a: tensor<1x4xf32>, %b: tensor<4x1xf32>) -> (tensor<4x1xf32>, tensor<1x4xf32>) {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = "tfl.logistic"(%x) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  %1 = tfl.add %0, %a {fused_activation_function = "NONE"} : tensor<1x4xf32>
  %2 = "tfl.transpose"(%1, %order) : (tensor<1x4xf32>, tensor<2xi32>) -> tensor<4x1xf32>
  %3 = tfl.mul %2, %b {fused_activation_function = "NONE"} : tensor<4x1xf32>
  %4 = "tfl.tanh"(%3) : (tensor<4x1xf32>) -> tensor<4x1xf32>
  %5 = "tfl.tanh"(%1) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  return %4, %5 : tensor<4x1xf32>, tensor<1x4xf32>
}

// -----

// No copy is needed if %1 has been read by then.
func.func @read_before(%x: tensor<1x4xf32>, %a: tensor<1x4xf32>, %b: tensor<4x1xf32>) -> (tensor<4x1xf32>, tensor<1x4xf32>) {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = "tfl.logistic"(%x) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  %1 = tfl.add %0, %a {fused_activation_function = "NONE"} : tensor<1x4xf32>
  %2 = "tfl.transpose"(%1, %order) : (tensor<1x4xf32>, tensor<2xi32>) -> tensor<4x1xf32>
  %5 = "tfl.tanh"(%1) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  %3 = tfl.mul %2, %b {fused_activation_function = "NONE"} : tensor<4x1xf32>
  %4 = "tfl.tanh"(%3) : (tensor<4x1xf32>) -> tensor<4x1xf32>
  return %4, %5 : tensor<4x1xf32>, tensor<1x4xf32>
}

// -----

// Nor if %1 is the first tensor in its buffer, since LiteRT counts the users of that one.
func.func @own_buffer(%x: tensor<1x4xf32>, %a: tensor<1x4xf32>, %b: tensor<4x1xf32>) -> (tensor<4x1xf32>, tensor<1x4xf32>) {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %1 = tfl.add %x, %a {fused_activation_function = "NONE"} : tensor<1x4xf32>
  %2 = "tfl.transpose"(%1, %order) : (tensor<1x4xf32>, tensor<2xi32>) -> tensor<4x1xf32>
  %3 = tfl.mul %2, %b {fused_activation_function = "NONE"} : tensor<4x1xf32>
  %4 = "tfl.tanh"(%3) : (tensor<4x1xf32>) -> tensor<4x1xf32>
  %5 = "tfl.tanh"(%1) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  return %4, %5 : tensor<4x1xf32>, tensor<1x4xf32>
}

// -----

// Quantized kernels overwrite too.
!q = !quant.uniform<i8:f32, 3.906250e-03:-128>
func.func @quantized(%x: tensor<1x8x!q>, %a: tensor<1x8x!q>, %b: tensor<8x1x!q>) -> (tensor<8x1x!q>, tensor<1x8x!q>) {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = "tfl.logistic"(%x) : (tensor<1x8x!q>) -> tensor<1x8x!q>
  %1 = tfl.add %0, %a {fused_activation_function = "NONE"} : tensor<1x8x!q>
  %2 = "tfl.transpose"(%1, %order) : (tensor<1x8x!q>, tensor<2xi32>) -> tensor<8x1x!q>
  %3 = tfl.mul %2, %b {fused_activation_function = "NONE"} : tensor<8x1x!q>
  %4 = "tfl.logistic"(%3) : (tensor<8x1x!q>) -> tensor<8x1x!q>
  %5 = "tfl.logistic"(%1) : (tensor<1x8x!q>) -> tensor<1x8x!q>
  return %4, %5 : tensor<8x1x!q>, tensor<1x8x!q>
}

// -----

// A scalar of over 4 bytes is overwritten too.
func.func @scalar(%x: tensor<1xi64>, %a: tensor<1xi64>, %b: tensor<i64>) -> (tensor<i64>, tensor<1xi64>) {
  %empty = arith.constant dense<> : tensor<0xi32>
  %0 = "tfl.maximum"(%x, %a) : (tensor<1xi64>, tensor<1xi64>) -> tensor<1xi64>
  %1 = tfl.add %0, %a {fused_activation_function = "NONE"} : tensor<1xi64>
  %2 = "tfl.reshape"(%1, %empty) : (tensor<1xi64>, tensor<0xi32>) -> tensor<i64>
  %3 = tfl.mul %2, %b {fused_activation_function = "NONE"} : tensor<i64>
  %4 = "tfl.minimum"(%3, %b) : (tensor<i64>, tensor<i64>) -> tensor<i64>
  %5 = "tfl.minimum"(%1, %x) : (tensor<1xi64>, tensor<1xi64>) -> tensor<1xi64>
  return %4, %5 : tensor<i64>, tensor<1xi64>
}
