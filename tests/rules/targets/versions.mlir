// HARD_SWISH came with 1.15, and these ops with 1.5.
// target: portable
func.func @no_kind_from_a_later_release(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %three = arith.constant dense<3.0> : tensor<f32>
  %sixth = arith.constant dense<0.166666672> : tensor<f32>
  %0 = "tfl.add"(%x, %three) {fused_activation_function = "RELU6"} : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
  %1 = "tfl.mul"(%x, %0) {fused_activation_function = "NONE"} : (tensor<1x4xf32>, tensor<1x4xf32>) -> tensor<1x4xf32>
  %2 = "tfl.mul"(%1, %sixth) {fused_activation_function = "NONE"} : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
  return %2 : tensor<1x4xf32>
}

// -----
// target: portable
module attributes {tfl.metadata = {min_runtime_version = "1.15.0"}} {
  func.func @kind_from_the_stated_release(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
    %three = arith.constant dense<3.0> : tensor<f32>
    %sixth = arith.constant dense<0.166666672> : tensor<f32>
    %0 = "tfl.add"(%x, %three) {fused_activation_function = "RELU6"} : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
    %1 = "tfl.mul"(%x, %0) {fused_activation_function = "NONE"} : (tensor<1x4xf32>, tensor<1x4xf32>) -> tensor<1x4xf32>
    %2 = "tfl.mul"(%1, %sixth) {fused_activation_function = "NONE"} : (tensor<1x4xf32>, tensor<f32>) -> tensor<1x4xf32>
    return %2 : tensor<1x4xf32>
  }
}

// -----
// keep_num_dims needs version 5.
// target: portable
func.func @no_later_version_of_a_kind(%x: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %w = arith.constant dense<1.5> : tensor<3x3xf32>
  %b = arith.constant dense<1.0> : tensor<3xf32>
  %flat = arith.constant dense<[2, 3]> : tensor<2xi32>
  %back = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %0 = "tfl.reshape"(%x, %flat) : (tensor<1x2x3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %1 = "tfl.fully_connected"(%0, %w, %b) {keep_num_dims = false} : (tensor<2x3xf32>, tensor<3x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %2 = "tfl.reshape"(%1, %back) : (tensor<2x3xf32>, tensor<3xi32>) -> tensor<1x2x3xf32>
  return %2 : tensor<1x2x3xf32>
}
