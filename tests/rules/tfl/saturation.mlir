// No rule has a bound on the left, or looks through a move, yet the two bounds become one relu6.
// fires: extremum_swap_operands, clamp_commutes_with_move, narrow_clamp
func.func @split_relu6(%x: tensor<1x1x1x4xf32>) -> tensor<1x2x2x1xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%c0, %x) : (tensor<f32>, tensor<1x1x1x4xf32>) -> tensor<1x1x1x4xf32>
  %1 = "tfl.depth_to_space"(%0) {block_size = 2 : i32} : (tensor<1x1x1x4xf32>) -> tensor<1x2x2x1xf32>
  %c1 = arith.constant dense<6.0> : tensor<f32>
  %2 = "tfl.minimum"(%c1, %1) : (tensor<f32>, tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  return %2 : tensor<1x2x2x1xf32>
}

// -----
// disable: extremum_swap_operands
// never-fires: narrow_clamp
func.func @split_relu6_without_extremum_swap_operands(%x: tensor<1x1x1x4xf32>) -> tensor<1x2x2x1xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%c0, %x) : (tensor<f32>, tensor<1x1x1x4xf32>) -> tensor<1x1x1x4xf32>
  %1 = "tfl.depth_to_space"(%0) {block_size = 2 : i32} : (tensor<1x1x1x4xf32>) -> tensor<1x2x2x1xf32>
  %c1 = arith.constant dense<6.0> : tensor<f32>
  %2 = "tfl.minimum"(%c1, %1) : (tensor<f32>, tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  return %2 : tensor<1x2x2x1xf32>
}

// -----
// disable: clamp_commutes_with_move
// never-fires: narrow_clamp
func.func @split_relu6_without_clamp_commutes_with_move(%x: tensor<1x1x1x4xf32>) -> tensor<1x2x2x1xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%c0, %x) : (tensor<f32>, tensor<1x1x1x4xf32>) -> tensor<1x1x1x4xf32>
  %1 = "tfl.depth_to_space"(%0) {block_size = 2 : i32} : (tensor<1x1x1x4xf32>) -> tensor<1x2x2x1xf32>
  %c1 = arith.constant dense<6.0> : tensor<f32>
  %2 = "tfl.minimum"(%c1, %1) : (tensor<f32>, tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  return %2 : tensor<1x2x2x1xf32>
}

// -----
// The relu6 must be recognized, and pass the transpose, before it can be fused.
// fires: extremum_swap_operands, clamp_commutes_with_move, fuse_activation
func.func @late_relu6(%x: tensor<3x2xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %none0 = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.fully_connected"(%x, %c0, %none0) {fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<3x2xf32>, tensor<2x2xf32>, none) -> tensor<3x2xf32>
  %c1 = arith.constant dense<[1, 0]> : tensor<2xi32>
  %1 = "tfl.transpose"(%0, %c1) : (tensor<3x2xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %c2 = arith.constant dense<0.0> : tensor<f32>
  %2 = "tfl.maximum"(%c2, %1) : (tensor<f32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %c3 = arith.constant dense<6.0> : tensor<f32>
  %3 = "tfl.minimum"(%c3, %2) : (tensor<f32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}

// -----
// disable: extremum_swap_operands
// never-fires: fuse_activation
func.func @late_relu6_without_extremum_swap_operands(%x: tensor<3x2xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %none0 = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.fully_connected"(%x, %c0, %none0) {fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<3x2xf32>, tensor<2x2xf32>, none) -> tensor<3x2xf32>
  %c1 = arith.constant dense<[1, 0]> : tensor<2xi32>
  %1 = "tfl.transpose"(%0, %c1) : (tensor<3x2xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %c2 = arith.constant dense<0.0> : tensor<f32>
  %2 = "tfl.maximum"(%c2, %1) : (tensor<f32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %c3 = arith.constant dense<6.0> : tensor<f32>
  %3 = "tfl.minimum"(%c3, %2) : (tensor<f32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}

// -----
// disable: clamp_commutes_with_move
// never-fires: fuse_activation
func.func @late_relu6_without_clamp_commutes_with_move(%x: tensor<3x2xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %none0 = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.fully_connected"(%x, %c0, %none0) {fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<3x2xf32>, tensor<2x2xf32>, none) -> tensor<3x2xf32>
  %c1 = arith.constant dense<[1, 0]> : tensor<2xi32>
  %1 = "tfl.transpose"(%0, %c1) : (tensor<3x2xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  %c2 = arith.constant dense<0.0> : tensor<f32>
  %2 = "tfl.maximum"(%c2, %1) : (tensor<f32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %c3 = arith.constant dense<6.0> : tensor<f32>
  %3 = "tfl.minimum"(%c3, %2) : (tensor<f32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}

// -----
// The scale must change sides, and pass the relu, to reach the weights.
// fires: swap_operands, relu_commutes_with_scale, fold_scale_into_weights
func.func @late_scale(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %c0 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %none0 = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.fully_connected"(%x, %c0, %none0) {fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<3x2xf32>, tensor<2x2xf32>, none) -> tensor<3x2xf32>
  %1 = "tfl.relu"(%0) : (tensor<3x2xf32>) -> tensor<3x2xf32>
  %c1 = arith.constant dense<2.0> : tensor<f32>
  %2 = "tfl.mul"(%c1, %1) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %2 : tensor<3x2xf32>
}

// -----
// disable: swap_operands
// never-fires: fold_scale_into_weights
func.func @late_scale_without_swap_operands(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %c0 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %none0 = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.fully_connected"(%x, %c0, %none0) {fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<3x2xf32>, tensor<2x2xf32>, none) -> tensor<3x2xf32>
  %1 = "tfl.relu"(%0) : (tensor<3x2xf32>) -> tensor<3x2xf32>
  %c1 = arith.constant dense<2.0> : tensor<f32>
  %2 = "tfl.mul"(%c1, %1) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %2 : tensor<3x2xf32>
}

// -----
// disable: relu_commutes_with_scale
// never-fires: fold_scale_into_weights
func.func @late_scale_without_relu_commutes_with_scale(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %c0 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %none0 = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.fully_connected"(%x, %c0, %none0) {fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<3x2xf32>, tensor<2x2xf32>, none) -> tensor<3x2xf32>
  %1 = "tfl.relu"(%0) : (tensor<3x2xf32>) -> tensor<3x2xf32>
  %c1 = arith.constant dense<2.0> : tensor<f32>
  %2 = "tfl.mul"(%c1, %1) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %2 : tensor<3x2xf32>
}
