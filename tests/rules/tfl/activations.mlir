// fires: recognize_leaky_relu
func.func @recognize_leaky_relu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.25> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.maximum"(%x, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// With a scale above 1 the maximum scales the positive side.
// never-fires: recognize_leaky_relu
func.func @do_not_recognize_leaky_relu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<2.5> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.maximum"(%x, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: recognize_selected_slope
func.func @recognize_selected_slope(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.greater"(%x, %c0) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xi1>
  %c1 = arith.constant dense<[0.25, 0.5]> : tensor<2xf32>
  %1 = "tfl.mul"(%x, %c1) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %2 = "tfl.select_v2"(%0, %x, %1) : (tensor<2x2xi1>, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// -----
// The threshold is not zero.
// never-fires: recognize_selected_slope
func.func @do_not_recognize_selected_slope(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.greater"(%x, %c0) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xi1>
  %c1 = arith.constant dense<[0.25, 0.5]> : tensor<2xf32>
  %1 = "tfl.mul"(%x, %c1) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %2 = "tfl.select_v2"(%0, %x, %1) : (tensor<2x2xi1>, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// -----
// fires: recognize_added_slope
func.func @recognize_added_slope(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = arith.constant dense<[0.25, 3.0]> : tensor<2xf32>
  %0 = "tfl.relu"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %1 = "tfl.minimum"(%x, %c0) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  %2 = "tfl.mul"(%1, %y) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %3 = "tfl.add"(%0, %2) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// -----
// The slopes also broadcast the input.
// never-fires: recognize_added_slope
func.func @do_not_recognize_added_slope(%x: tensor<2x2xf32>, %y: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %0 = "tfl.relu"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %1 = "tfl.minimum"(%x, %c0) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  %2 = "tfl.mul"(%1, %y) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  %3 = "tfl.add"(%0, %2) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return %3 : tensor<2x2x2xf32>
}

// -----
// fires: recognize_mirrored_slope
func.func @recognize_mirrored_slope(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.relu"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tfl.neg"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tfl.relu"(%1) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<[-0.25, 0.5]> : tensor<2xf32>
  %3 = "tfl.mul"(%2, %c0) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %4 = "tfl.add"(%0, %3) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}

// -----
// The sides have different inputs.
// never-fires: recognize_mirrored_slope
func.func @do_not_recognize_mirrored_slope(%x: tensor<2x2xf32>, %y: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.relu"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tfl.neg"(%y) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tfl.relu"(%1) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<[-0.25, 0.5]> : tensor<2xf32>
  %3 = "tfl.mul"(%2, %c0) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %4 = "tfl.add"(%0, %3) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}

// -----
// fires: recognize_subtracted_slope
func.func @recognize_subtracted_slope(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = arith.constant dense<[0.25, 3.0]> : tensor<2xf32>
  %0 = "tfl.relu"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tfl.neg"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tfl.relu"(%1) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = "tfl.mul"(%2, %y) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %4 = "tfl.sub"(%0, %3) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}

// -----
// The sides have different inputs.
// never-fires: recognize_subtracted_slope
func.func @do_not_recognize_subtracted_slope(%x: tensor<2x2xf32>, %y: tensor<2xf32>, %z: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.relu"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "tfl.neg"(%z) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tfl.relu"(%1) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = "tfl.mul"(%2, %y) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %4 = "tfl.sub"(%0, %3) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}

// -----
// fires: recognize_elu
func.func @recognize_elu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.greater"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
  %1 = "tfl.exp"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<1.0> : tensor<f32>
  %2 = "tfl.sub"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = "tfl.select_v2"(%0, %x, %2) : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// The curve does not meet zero.
// never-fires: recognize_elu
func.func @do_not_recognize_elu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.greater"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
  %1 = "tfl.exp"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<2.0> : tensor<f32>
  %2 = "tfl.sub"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = "tfl.select_v2"(%0, %x, %2) : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// fires: recognize_guarded_elu
func.func @recognize_guarded_elu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.greater"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
  %1 = "tfl.minimum"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %2 = "tfl.exp"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<1.0> : tensor<f32>
  %3 = "tfl.sub"(%2, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %4 = "tfl.select_v2"(%0, %x, %3) : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %4 : tensor<4xf32>
}

// -----
// The bound changes the branch that is taken.
// never-fires: recognize_guarded_elu
func.func @do_not_recognize_guarded_elu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.greater"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
  %c1 = arith.constant dense<-1.0> : tensor<f32>
  %1 = "tfl.minimum"(%x, %c1) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %2 = "tfl.exp"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %c2 = arith.constant dense<1.0> : tensor<f32>
  %3 = "tfl.sub"(%2, %c2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %4 = "tfl.select_v2"(%0, %x, %3) : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %4 : tensor<4xf32>
}

// -----
// fires: recognize_sigmoid
func.func @recognize_sigmoid(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.exp"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = "tfl.div"(%c0, %2) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// The term is not 1.
// never-fires: recognize_sigmoid
func.func @do_not_recognize_sigmoid(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.exp"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<2.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<1.0> : tensor<f32>
  %3 = "tfl.div"(%c1, %2) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// fires: recognize_sigmoid_from_tanh
func.func @recognize_sigmoid_from_tanh(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.5> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.tanh"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<1.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = "tfl.mul"(%2, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// The inner scale is not a half.
// never-fires: recognize_sigmoid_from_tanh
func.func @do_not_recognize_sigmoid_from_tanh(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.75> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.tanh"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<1.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c2 = arith.constant dense<0.5> : tensor<f32>
  %3 = "tfl.mul"(%2, %c2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// fires: recognize_hard_swish
func.func @recognize_hard_swish(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<3.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.mul"(%x, %1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<0.16666667> : tensor<f32>
  %3 = "tfl.mul"(%2, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// The scale is not a sixth.
// never-fires: recognize_hard_swish
func.func @do_not_recognize_hard_swish(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<3.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.mul"(%x, %1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<0.1667> : tensor<f32>
  %3 = "tfl.mul"(%2, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// fires: recognize_unit_hard_swish
func.func @recognize_unit_hard_swish(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.16666667> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<0.5> : tensor<f32>
  %1 = "tfl.add"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %2 = "tfl.relu_0_to_1"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %3 = "tfl.mul"(%x, %2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// This is another hard sigmoid.
// never-fires: recognize_unit_hard_swish
func.func @do_not_recognize_unit_hard_swish(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.2> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<0.5> : tensor<f32>
  %1 = "tfl.add"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %2 = "tfl.relu_0_to_1"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %3 = "tfl.mul"(%x, %2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// fires: recognize_tanh_gelu
func.func @recognize_tanh_gelu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.5> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.pow"(%x, %c1) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c2 = arith.constant dense<0.044715> : tensor<f32>
  %2 = "tfl.mul"(%1, %c2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = "tfl.add"(%x, %2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c3 = arith.constant dense<0.7978846> : tensor<f32>
  %4 = "tfl.mul"(%3, %c3) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %5 = "tfl.tanh"(%4) : (tensor<4xf32>) -> tensor<4xf32>
  %c4 = arith.constant dense<1.0> : tensor<f32>
  %6 = "tfl.add"(%5, %c4) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %7 = "tfl.mul"(%0, %6) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %7 : tensor<4xf32>
}

// -----
// The cubic term has another factor.
// never-fires: recognize_tanh_gelu
func.func @do_not_recognize_tanh_gelu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.5> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.pow"(%x, %c1) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c2 = arith.constant dense<0.045> : tensor<f32>
  %2 = "tfl.mul"(%1, %c2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = "tfl.add"(%x, %2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c3 = arith.constant dense<0.7978846> : tensor<f32>
  %4 = "tfl.mul"(%3, %c3) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %5 = "tfl.tanh"(%4) : (tensor<4xf32>) -> tensor<4xf32>
  %c4 = arith.constant dense<1.0> : tensor<f32>
  %6 = "tfl.add"(%5, %c4) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %7 = "tfl.mul"(%0, %6) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %7 : tensor<4xf32>
}

// -----
// fires: recognize_erf_gelu
func.func @recognize_erf_gelu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.5> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<0.70710677> : tensor<f32>
  %1 = "tfl.mul"(%x, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %2 = "tf.Erf"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %c2 = arith.constant dense<1.0> : tensor<f32>
  %3 = "tfl.add"(%2, %c2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %4 = "tfl.mul"(%0, %3) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %4 : tensor<4xf32>
}

// -----
// The inner scale is not the root of a half.
// never-fires: recognize_erf_gelu
func.func @do_not_recognize_erf_gelu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.5> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<0.7> : tensor<f32>
  %1 = "tfl.mul"(%x, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %2 = "tf.Erf"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %c2 = arith.constant dense<1.0> : tensor<f32>
  %3 = "tfl.add"(%2, %c2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %4 = "tfl.mul"(%0, %3) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %4 : tensor<4xf32>
}

// -----
// fires: recognize_erfc_gelu
func.func @recognize_erfc_gelu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.5> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<0.70710677> : tensor<f32>
  %2 = "tfl.mul"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = "tf.Erfc"(%2) : (tensor<4xf32>) -> tensor<4xf32>
  %4 = "tfl.mul"(%0, %3) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %4 : tensor<4xf32>
}

// -----
// The sign is missing.
// never-fires: recognize_erfc_gelu
func.func @do_not_recognize_erfc_gelu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.5> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<0.70710677> : tensor<f32>
  %1 = "tfl.mul"(%x, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %2 = "tf.Erfc"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %3 = "tfl.mul"(%0, %2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// precision: rounding
// fires: recognize_softmax
func.func @recognize_softmax(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.exp"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = true} : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %2 = "tfl.div"(%0, %1) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// -----
// Without keep_dims the sums broadcast along the columns.
// precision: rounding
// never-fires: recognize_softmax
func.func @do_not_recognize_softmax(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.exp"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = false} : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<2xf32>
  %2 = "tfl.div"(%0, %1) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// -----
// precision: rounding
// fires: recognize_log_softmax
func.func @recognize_log_softmax(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.exp"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = true} : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %2 = "tfl.log"(%1) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %3 = "tfl.sub"(%x, %2) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// -----
// The sum runs along the first axis.
// precision: rounding
// never-fires: recognize_log_softmax
func.func @do_not_recognize_log_softmax(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.exp"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<[0]> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = true} : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<1x2xf32>
  %2 = "tfl.log"(%1) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %3 = "tfl.sub"(%x, %2) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<1x2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}

// -----
// fires: drop_softmax_shift
func.func @drop_softmax_shift(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %0 = "tfl.reduce_max"(%x, %c0) {keep_dims = true} : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %1 = "tfl.sub"(%x, %0) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  %2 = "tfl.softmax"(%1) {beta = 1.0 : f32} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// -----
// The shift varies within a row.
// never-fires: drop_softmax_shift
func.func @do_not_drop_softmax_shift(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %c0 = arith.constant dense<[0]> : tensor<1xi32>
  %0 = "tfl.reduce_max"(%x, %c0) {keep_dims = true} : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<1x2xf32>
  %1 = "tfl.sub"(%x, %0) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<1x2xf32>) -> tensor<2x2xf32>
  %2 = "tfl.softmax"(%1) {beta = 1.0 : f32} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// -----
// fires: recognize_l2_normalization
func.func @recognize_l2_normalization(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.square"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = true} : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %2 = "tfl.sqrt"(%1) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %c1 = arith.constant dense<1.0e-06> : tensor<f32>
  %3 = "tfl.maximum"(%2, %c1) : (tensor<2x1xf32>, tensor<f32>) -> tensor<2x1xf32>
  %4 = "tfl.div"(%x, %3) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}

// -----
// The kernel has another bound.
// never-fires: recognize_l2_normalization
func.func @do_not_recognize_l2_normalization(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.square"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = true} : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %2 = "tfl.sqrt"(%1) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %c1 = arith.constant dense<0.001> : tensor<f32>
  %3 = "tfl.maximum"(%2, %c1) : (tensor<2x1xf32>, tensor<f32>) -> tensor<2x1xf32>
  %4 = "tfl.div"(%x, %3) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}

// -----
// fires: recognize_squared_l2_normalization
func.func @recognize_squared_l2_normalization(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.square"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = true} : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %c1 = arith.constant dense<1.0e-12> : tensor<f32>
  %2 = "tfl.maximum"(%1, %c1) : (tensor<2x1xf32>, tensor<f32>) -> tensor<2x1xf32>
  %3 = "tfl.rsqrt"(%2) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %4 = "tfl.mul"(%x, %3) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}

// -----
// The sum runs over both axes.
// never-fires: recognize_squared_l2_normalization
func.func @do_not_recognize_squared_l2_normalization(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tfl.square"(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant dense<[0, 1]> : tensor<2xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = true} : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<1x1xf32>
  %c1 = arith.constant dense<1.0e-12> : tensor<f32>
  %2 = "tfl.maximum"(%1, %c1) : (tensor<1x1xf32>, tensor<f32>) -> tensor<1x1xf32>
  %3 = "tfl.rsqrt"(%2) : (tensor<1x1xf32>) -> tensor<1x1xf32>
  %4 = "tfl.mul"(%x, %3) {fused_activation_function = "NONE"} : (tensor<2x2xf32>, tensor<1x1xf32>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}
// -----
// fires: recognize_shifted_softmax
func.func @recognize_shifted_softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %0 = "tfl.reduce_max"(%x, %c0) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %1 = "tfl.sub"(%x, %0) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  %2 = "tfl.exp"(%1) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = "tfl.sum"(%2, %c1) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %5 = "tfl.div"(%2, %3) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return %5 : tensor<2x3xf32>
}
// -----
// The maximum is that of each column.
// never-fires: recognize_shifted_softmax
func.func @do_not_recognize_shifted_softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant dense<[0]> : tensor<1xi32>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %0 = "tfl.reduce_max"(%x, %c0) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<1x3xf32>
  %1 = "tfl.sub"(%x, %0) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %2 = "tfl.exp"(%1) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = "tfl.sum"(%2, %c1) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %5 = "tfl.div"(%2, %3) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return %5 : tensor<2x3xf32>
}
// -----
// fires: recognize_shifted_log_softmax
func.func @recognize_shifted_log_softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %0 = "tfl.reduce_max"(%x, %c0) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %1 = "tfl.sub"(%x, %0) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  %2 = "tfl.exp"(%1) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = "tfl.sum"(%2, %c1) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %4 = "tfl.log"(%3) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %5 = "tfl.sub"(%1, %4) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return %5 : tensor<2x3xf32>
}
// -----
// The maximum is that of each column.
// never-fires: recognize_shifted_log_softmax
func.func @do_not_recognize_shifted_log_softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant dense<[0]> : tensor<1xi32>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %0 = "tfl.reduce_max"(%x, %c0) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<1x3xf32>
  %1 = "tfl.sub"(%x, %0) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %2 = "tfl.exp"(%1) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = "tfl.sum"(%2, %c1) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %4 = "tfl.log"(%3) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %5 = "tfl.sub"(%1, %4) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return %5 : tensor<2x3xf32>
}
// -----
// fires: recognize_selected_elu
func.func @recognize_selected_elu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %c = arith.constant dense<-1.0> : tensor<f32>
  %0 = "tfl.greater"(%x, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
  %1 = "tfl.select_v2"(%0, %zero, %x) : (tensor<4xi1>, tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.exp"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %3 = "tfl.add"(%2, %c) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %4 = "tfl.select_v2"(%0, %x, %3) : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %4 : tensor<4xf32>
}
// -----
// The shift is another.
// never-fires: recognize_selected_elu
func.func @do_not_recognize_selected_elu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %c = arith.constant dense<-2.0> : tensor<f32>
  %0 = "tfl.greater"(%x, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
  %1 = "tfl.select_v2"(%0, %zero, %x) : (tensor<4xi1>, tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.exp"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %3 = "tfl.add"(%2, %c) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %4 = "tfl.select_v2"(%0, %x, %3) : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %4 : tensor<4xf32>
}
