// fires: recognize_relu
func.func @recognize_relu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// The relu kernel does not take integers.
// never-fires: recognize_relu
func.func @do_not_recognize_relu(%x: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant dense<0> : tensor<i32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----
// precision: finite
// fires: resolve_upper_bound
func.func @resolve_upper_bound(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<-1.0> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The bound is inside the range.
// precision: finite
// never-fires: resolve_upper_bound
func.func @do_not_resolve_upper_bound(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<5.0> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// precision: finite
// fires: resolve_lower_bound
func.func @resolve_lower_bound(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<7.0> : tensor<f32>
  %1 = "tfl.maximum"(%0, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The bound is inside the range.
// precision: finite
// never-fires: resolve_lower_bound
func.func @do_not_resolve_lower_bound(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<2.0> : tensor<f32>
  %1 = "tfl.maximum"(%0, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: narrow_clamp
func.func @narrow_clamp(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<6.0> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The bound is one step above 6.
// never-fires: narrow_clamp
func.func @do_not_narrow_clamp(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<6.0000005> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: recognize_clamp
func.func @recognize_clamp(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<-1.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<1.0> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c1) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// No op has these bounds.
// never-fires: recognize_clamp
func.func @do_not_recognize_clamp(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<-2.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<1.0> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c1) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: merge_clamps
func.func @merge_clamps(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu_n1_to_1"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.relu"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// A sum lies between the clamps.
// never-fires: merge_clamps
func.func @do_not_merge_clamps(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu_n1_to_1"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.add"(%0, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.relu"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// fires: merge_bounds
func.func @merge_bounds(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<2.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.maximum"(%0, %c1) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The bounds are on different sides.
// never-fires: merge_bounds
func.func @do_not_merge_bounds(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<2.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c1) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: order_bounds
func.func @order_bounds(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.minimum"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<-1.0> : tensor<f32>
  %1 = "tfl.maximum"(%0, %c1) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// One bound is no constant.
// never-fires: order_bounds
func.func @do_not_order_bounds(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.minimum"(%x, %y) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<-1.0> : tensor<f32>
  %1 = "tfl.maximum"(%0, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: clamp_before_bound
func.func @clamp_before_bound(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<6.0> : tensor<f32>
  %0 = "tfl.minimum"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The bound is no constant.
// never-fires: clamp_before_bound
func.func @do_not_clamp_before_bound(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.minimum"(%x, %y) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.relu"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: drop_wide_clamp
func.func @drop_wide_clamp(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.logistic"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.relu"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// tanh can be negative.
// never-fires: drop_wide_clamp
func.func @do_not_drop_wide_clamp(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.tanh"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.relu"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: drop_wide_bound
func.func @drop_wide_bound(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.tanh"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<2.0> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The bound is inside the range.
// never-fires: drop_wide_bound
func.func @do_not_drop_wide_bound(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.tanh"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<0.5> : tensor<f32>
  %1 = "tfl.minimum"(%0, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: drop_wide_clamp
func.func @drop_relu_of_total(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %0 = "tfl.square"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = false} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2xf32>
  %2 = "tfl.relu"(%1) : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}

// -----
// The terms can be negative.
// never-fires: drop_wide_clamp
func.func @do_not_drop_relu_of_total(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %0 = "tfl.sin"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %1 = "tfl.sum"(%0, %c0) {keep_dims = false} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2xf32>
  %2 = "tfl.relu"(%1) : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}

// -----
// fires: drop_abs
func.func @drop_abs(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.abs"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// This clamp lets negative values through.
// never-fires: drop_abs
func.func @do_not_drop_abs(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.relu_n1_to_1"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.abs"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: fuse_activation
func.func @fuse_activation(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.add"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.relu"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The kernels never apply a fused tanh.
// never-fires: fuse_activation
func.func @do_not_fuse_activation(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.add"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.tanh"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
