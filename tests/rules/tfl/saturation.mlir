// fires: extremum_swap_operands
func.func @relu6_with_bounds_first(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%c0, %x) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<6.0> : tensor<f32>
  %1 = "tfl.minimum"(%c1, %0) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// disable: extremum_swap_operands
func.func @relu6_with_bounds_first_without_extremum_swap_operands(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%c0, %x) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<6.0> : tensor<f32>
  %1 = "tfl.minimum"(%c1, %0) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: extremum_swap_operands, clamp_commutes_with_move
func.func @relu6_across_a_reshape(%x: tensor<2x2xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%c0, %x) : (tensor<f32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %c1 = arith.constant dense<[4]> : tensor<1xi32>
  %1 = "tfl.reshape"(%0, %c1) : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<4xf32>
  %c2 = arith.constant dense<6.0> : tensor<f32>
  %2 = "tfl.minimum"(%c2, %1) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// disable: extremum_swap_operands
func.func @relu6_across_a_reshape_without_extremum_swap_operands(%x: tensor<2x2xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%c0, %x) : (tensor<f32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %c1 = arith.constant dense<[4]> : tensor<1xi32>
  %1 = "tfl.reshape"(%0, %c1) : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<4xf32>
  %c2 = arith.constant dense<6.0> : tensor<f32>
  %2 = "tfl.minimum"(%c2, %1) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// disable: clamp_commutes_with_move
func.func @relu6_across_a_reshape_without_clamp_commutes_with_move(%x: tensor<2x2xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%c0, %x) : (tensor<f32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %c1 = arith.constant dense<[4]> : tensor<1xi32>
  %1 = "tfl.reshape"(%0, %c1) : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<4xf32>
  %c2 = arith.constant dense<6.0> : tensor<f32>
  %2 = "tfl.minimum"(%c2, %1) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// fires: extremum_swap_operands, clamp_commutes_with_move
func.func @fused_across_a_transpose(%x: tensor<3x2xf32>) -> tensor<2x3xf32> {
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
func.func @fused_across_a_transpose_without_extremum_swap_operands(%x: tensor<3x2xf32>) -> tensor<2x3xf32> {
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
func.func @fused_across_a_transpose_without_clamp_commutes_with_move(%x: tensor<3x2xf32>) -> tensor<2x3xf32> {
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
// fires: swap_operands, relu_commutes_with_scale
func.func @scale_into_weights_past_a_relu(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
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
func.func @scale_into_weights_past_a_relu_without_swap_operands(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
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
func.func @scale_into_weights_past_a_relu_without_relu_commutes_with_scale(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %c0 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %none0 = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.fully_connected"(%x, %c0, %none0) {fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<3x2xf32>, tensor<2x2xf32>, none) -> tensor<3x2xf32>
  %1 = "tfl.relu"(%0) : (tensor<3x2xf32>) -> tensor<3x2xf32>
  %c1 = arith.constant dense<2.0> : tensor<f32>
  %2 = "tfl.mul"(%c1, %1) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %2 : tensor<3x2xf32>
}
