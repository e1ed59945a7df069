// target: litert
func.func @relu_0_to_1_on_builtin_kernels(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %low = arith.constant dense<0.0> : tensor<f32>
  %high = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %low) : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
  %1 = "tfl.minimum"(%0, %high) : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
  return %1 : tensor<1x4xf32>
}

// -----
// target: xnnpack
func.func @no_relu_0_to_1_for_xnnpack(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %low = arith.constant dense<0.0> : tensor<f32>
  %high = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %low) : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
  %1 = "tfl.minimum"(%0, %high) : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
  return %1 : tensor<1x4xf32>
}

// -----
// target: micro
func.func @no_new_kind_for_micro(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %low = arith.constant dense<-1.0> : tensor<f32>
  %high = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %low) : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
  %1 = "tfl.minimum"(%0, %high) : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
  return %1 : tensor<1x4xf32>
}

// -----
// target: xnnpack
func.func @adjoint_for_xnnpack(%a: tensor<1x2x3xf32>, %b: tensor<1x4x3xf32>) -> tensor<1x2x4xf32> {
  %order = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
  %0 = "tfl.transpose"(%b, %order) : (tensor<1x4x3xf32>, tensor<3xi32>) -> tensor<1x3x4xf32>
  %1 = "tfl.batch_matmul"(%a, %0) : (tensor<1x2x3xf32>, tensor<1x3x4xf32>) -> tensor<1x2x4xf32>
  return %1 : tensor<1x2x4xf32>
}

// -----
// target: gpu
func.func @no_adjoint_for_gpu(%a: tensor<1x2x3xf32>, %b: tensor<1x4x3xf32>) -> tensor<1x2x4xf32> {
  %order = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
  %0 = "tfl.transpose"(%b, %order) : (tensor<1x4x3xf32>, tensor<3xi32>) -> tensor<1x3x4xf32>
  %1 = "tfl.batch_matmul"(%a, %0) : (tensor<1x2x3xf32>, tensor<1x3x4xf32>) -> tensor<1x2x4xf32>
  return %1 : tensor<1x2x4xf32>
}

// -----
// target: portable
func.func @no_adjoint_by_default(%a: tensor<1x2x3xf32>, %b: tensor<1x4x3xf32>) -> tensor<1x2x4xf32> {
  %order = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
  %0 = "tfl.transpose"(%b, %order) : (tensor<1x4x3xf32>, tensor<3xi32>) -> tensor<1x3x4xf32>
  %1 = "tfl.batch_matmul"(%a, %0) : (tensor<1x2x3xf32>, tensor<1x3x4xf32>) -> tensor<1x2x4xf32>
  return %1 : tensor<1x2x4xf32>
}

// -----
// target: xnnpack
func.func @illegal_op_is_removed(%x: tensor<1x4xf32>) -> tensor<1x1x4xf32> {
  %axis = arith.constant dense<1> : tensor<i32>
  %0 = "tfl.expand_dims"(%x, %axis) : (tensor<1x4xf32>, tensor<i32>) -> tensor<1x1x4xf32>
  return %0 : tensor<1x1x4xf32>
}

// -----
// target: xnnpack
func.func @illegal_op_stays_without_another_form(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %0 = "tfl.log_softmax"(%x) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  return %0 : tensor<1x4xf32>
}

// -----
// Neither delegate takes integers, and one such op is better than two.
// target: portable
func.func @illegal_op_replaces_its_kind(%x: tensor<1x4xi32>) -> tensor<4x1xi32> {
  %a = arith.constant dense<[2, 2]> : tensor<2xi32>
  %b = arith.constant dense<[4, 1]> : tensor<2xi32>
  %0 = "tfl.reshape"(%x, %a) : (tensor<1x4xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  %1 = "tfl.reshape"(%0, %b) : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<4x1xi32>
  return %1 : tensor<4x1xi32>
}

// -----
// XNNPACK takes no filter that is computed, with or without an activation.
// target: portable
func.func @illegal_op_absorbs_its_user(%x: tensor<1x2x2x2xf32>, %w: tensor<2x1x1x2xf32>) -> tensor<1x2x2x2xf32> {
  %b = arith.constant dense<1.0> : tensor<2xf32>
  %0 = "tfl.conv_2d"(%x, %w, %b) {padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x2x2x2xf32>, tensor<2x1x1x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %1 = "tfl.relu"(%0) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %1 : tensor<1x2x2x2xf32>
}

// -----
// The GPU delegate takes no activation on this op.
// target: gpu
func.func @legal_op_is_not_made_illegal(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32> {
  %shape = arith.constant dense<[1, 2, 2, 2]> : tensor<4xi32>
  %w = arith.constant dense<1.5> : tensor<2x1x1x2xf32>
  %b = arith.constant dense<1.0> : tensor<2xf32>
  %0 = "tfl.transpose_conv"(%shape, %w, %x, %b) {padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<4xi32>, tensor<2x1x1x2xf32>, tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %1 = "tfl.relu"(%0) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %1 : tensor<1x2x2x2xf32>
}

// -----
// target: xnnpack
func.func @half_weights_are_stored(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32> {
  %h = arith.constant dense<1.5> : tensor<2x1x1x2xf16>
  %b = arith.constant dense<1.0> : tensor<2xf32>
  %w = "tfl.dequantize"(%h) : (tensor<2x1x1x2xf16>) -> tensor<2x1x1x2xf32>
  %0 = "tfl.conv_2d"(%x, %w, %b) {padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x2x2x2xf32>, tensor<2x1x1x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %1 = "tfl.relu"(%0) : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %1 : tensor<1x2x2x2xf32>
}

// -----
// It has neither LESS_EQUAL nor GREATER for 16 bits, so the first is mirrored and the second is not.
// target: tflite_2_14
func.func @no_16_bit_greater_for_old_runtimes(%a: tensor<1x4x!quant.uniform<i16:f32, 0.3>>, %b: tensor<1x4x!quant.uniform<i16:f32, 0.3>>) -> (tensor<1x4xi1>, tensor<1x4xi1>) {
  %0 = "tfl.less_equal"(%a, %b) : (tensor<1x4x!quant.uniform<i16:f32, 0.3>>, tensor<1x4x!quant.uniform<i16:f32, 0.3>>) -> tensor<1x4xi1>
  %1 = "tfl.logical_not"(%0) : (tensor<1x4xi1>) -> tensor<1x4xi1>
  %2 = "tfl.less"(%a, %b) : (tensor<1x4x!quant.uniform<i16:f32, 0.3>>, tensor<1x4x!quant.uniform<i16:f32, 0.3>>) -> tensor<1x4xi1>
  return %1, %2 : tensor<1x4xi1>, tensor<1x4xi1>
}
