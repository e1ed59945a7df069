// fires: swap_operands
func.func @swap_operands(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.add"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.add"(%y, %x) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.mul"(%0, %1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// A difference has an order.
// never-fires: swap_operands
func.func @do_not_swap_operands(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.sub"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.sub"(%y, %x) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.mul"(%0, %1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// fires: extremum_swap_operands
func.func @extremum_swap_operands(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.maximum"(%x, %y) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.maximum"(%y, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.add"(%0, %1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// The order shows for NaN and signed zeros.
// never-fires: extremum_swap_operands
// precision: exact
func.func @do_not_extremum_swap_operands(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.maximum"(%x, %y) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.maximum"(%y, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.add"(%0, %1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// fires: drop_added_zero
func.func @drop_added_zero(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<4xf32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// The zeros also broadcast.
// never-fires: drop_added_zero
func.func @do_not_drop_added_zero(%x: tensor<4xf32>) -> tensor<2x4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<2x4xf32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// -----
// fires: merge_shifts
func.func @merge_shifts(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.sub"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// This is how the program rounds to whole numbers.
// never-fires: merge_shifts
func.func @do_not_merge_shifts(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<12582912.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.sub"(%0, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// precision: rounding
// fires: lift_shift
func.func @lift_shift(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.add"(%0, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<2.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// The inner sum is clamped.
// precision: rounding
// never-fires: lift_shift
func.func @do_not_lift_shift(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "RELU"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.add"(%0, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<2.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// fires: regroup_product
func.func @regroup_product(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<3.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<0.16666666666666666> : tensor<f32>
  %2 = "tfl.mul"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = "tfl.mul"(%x, %2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// The inner product is clamped.
// never-fires: regroup_product
func.func @do_not_regroup_product(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<3.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<0.16666666666666666> : tensor<f32>
  %2 = "tfl.mul"(%1, %c1) {fused_activation_function = "RELU_N1_TO_1"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %3 = "tfl.mul"(%x, %2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----
// fires: drop_unit_factor
func.func @drop_unit_factor(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c0 = arith.constant dense<[1.0, 1.0]> : tensor<2xf32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----
// Only one factor is 1.
// never-fires: drop_unit_factor
func.func @do_not_drop_unit_factor(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c0 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----
// fires: merge_scales
func.func @merge_scales(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<2.0> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.mul"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The product of the constants underflows.
// never-fires: merge_scales
func.func @do_not_merge_scales(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0e-30> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.mul"(%0, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: lift_scale
func.func @lift_scale(%x: tensor<4xf32>, %y: tensor<4xf32>, %z: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<2.0> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.mul"(%0, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<3.0> : tensor<f32>
  %2 = "tfl.mul"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// The inner product is clamped.
// never-fires: lift_scale
func.func @do_not_lift_scale(%x: tensor<4xf32>, %y: tensor<4xf32>, %z: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<2.0> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "RELU6"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.mul"(%0, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.mul"(%1, %z) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// precision: rounding
// fires: distribute_scale
func.func @distribute_scale(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<5.0> : tensor<f32>
  %1 = "tfl.mul"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c2 = arith.constant dense<3.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// The inner sum is clamped.
// precision: rounding
// never-fires: distribute_scale
func.func @do_not_distribute_scale(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "RELU"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<2.0> : tensor<f32>
  %1 = "tfl.mul"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c2 = arith.constant dense<3.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// fires: regroup_sum
func.func @regroup_sum(%x: tensor<4xi32>, %y: tensor<4xi32>, %z: tensor<4xi32>) -> tensor<4xi32> {
  %0 = "tfl.add"(%y, %z) {fused_activation_function = "NONE"} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %1 = "tfl.add"(%x, %0) {fused_activation_function = "NONE"} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %2 = "tfl.sub"(%1, %y) {fused_activation_function = "NONE"} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %2 : tensor<4xi32>
}

// -----
// Only integers cancel.
// precision: rounding
// never-fires: regroup_sum
func.func @do_not_regroup_sum(%x: tensor<4xf32>, %y: tensor<4xf32>, %z: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.add"(%y, %z) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.add"(%x, %0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.sub"(%1, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----

// precision: finite
// fires: resolve_zero_product
func.func @resolve_zero_product(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// This tests for finite numbers.
// precision: finite
// never-fires: resolve_zero_product
func.func @do_not_resolve_zero_product(%x: tensor<4xf32>) -> tensor<4xi1> {
  %c0 = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.equal"(%0, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
  return %1 : tensor<4xi1>
}

// -----
// fires: factor_scale
func.func @factor_scale(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x2x1xf32> {
  %c0 = arith.constant dense<[2.0, 4.0]> : tensor<2xf32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %c1 = arith.constant dense<1.0> : tensor<f32>
  %1 = "tfl.add"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<1x2x2x2xf32>, tensor<f32>) -> tensor<1x2x2x2xf32>
  %c2 = arith.constant dense<[[[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]]]> : tensor<1x2x2x2xf32>
  %c3 = arith.constant dense<0.5> : tensor<1xf32>
  %2 = "tfl.conv_2d"(%1, %c2, %c3) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x2x2x2xf32>, tensor<1x2x2x2xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  return %2 : tensor<1x2x2x1xf32>
}

// -----
// One scale is zero.
// never-fires: factor_scale
func.func @do_not_factor_scale(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x2x1xf32> {
  %c0 = arith.constant dense<[2.0, 0.0]> : tensor<2xf32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<1x2x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2x2xf32>
  %c1 = arith.constant dense<1.0> : tensor<f32>
  %1 = "tfl.add"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<1x2x2x2xf32>, tensor<f32>) -> tensor<1x2x2x2xf32>
  %c2 = arith.constant dense<[[[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]]]> : tensor<1x2x2x2xf32>
  %c3 = arith.constant dense<0.5> : tensor<1xf32>
  %2 = "tfl.conv_2d"(%1, %c2, %c3) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x2x2x2xf32>, tensor<1x2x2x2xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  return %2 : tensor<1x2x2x1xf32>
}

// -----
// fires: factor_sum
func.func @factor_sum(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %z = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %0 = "tfl.mul"(%x, %z) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.mul"(%y, %z) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.add"(%0, %1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// The factors differ.
// never-fires: factor_sum
func.func @do_not_factor_sum(%p: tensor<4xf32>, %x: tensor<4xf32>, %y: tensor<4xf32>, %z: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.mul"(%x, %z) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.mul"(%y, %p) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.add"(%0, %1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// fires: collect_multiples
func.func @collect_multiples(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<3.0> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.add"(%0, %x) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The values differ.
// never-fires: collect_multiples
func.func @do_not_collect_multiples(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<3.0> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.add"(%0, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: subtract_as_shift
func.func @subtract_as_shift(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.sub"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// What is subtracted is no constant.
// never-fires: subtract_as_shift
func.func @do_not_subtract_as_shift(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.add"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.sub"(%0, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: divide_as_scale
func.func @divide_as_scale(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<4.0> : tensor<f32>
  %0 = "tfl.div"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// The reciprocal overflows.
// never-fires: divide_as_scale
func.func @do_not_divide_as_scale(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0e-40> : tensor<f32>
  %0 = "tfl.div"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// fires: negate_as_scale
func.func @negate_as_scale(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.mul"(%0, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// With no other scale to join, the negation is the cheaper form.
// never-fires: negate_as_scale
func.func @do_not_negate_as_scale(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// fires: recognize_negation
func.func @recognize_negation(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<-1.0> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.add"(%y, %0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The scale is not -1.
// never-fires: recognize_negation
func.func @do_not_recognize_negation(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<-2.0> : tensor<f32>
  %0 = "tfl.mul"(%x, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.add"(%y, %0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: subtract_from_constant, distribute_binary_scale
func.func @subtract_from_constant(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.sub"(%c0, %x) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<2.0> : tensor<f32>
  %1 = "tfl.mul"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c2 = arith.constant dense<3.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// What is subtracted from is no constant.
// never-fires: subtract_from_constant
func.func @do_not_subtract_from_constant(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.sub"(%y, %x) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<2.0> : tensor<f32>
  %1 = "tfl.mul"(%0, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c1 = arith.constant dense<3.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// fires: add_negation
func.func @add_negation(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.neg"(%y) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.add"(%x, %0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The negation is inside an exponential.
// never-fires: add_negation
func.func @do_not_add_negation(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.neg"(%y) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.exp"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.add"(%x, %1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// fires: subtract_negation
func.func @subtract_negation(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.neg"(%y) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.sub"(%x, %0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The negation comes first.
// never-fires: subtract_negation
func.func @do_not_subtract_negation(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.sub"(%0, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: negate_difference
func.func @negate_difference(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.sub"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.neg"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The sign of a zero would change.
// never-fires: negate_difference
// precision: exact
func.func @do_not_negate_difference(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.sub"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.neg"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: drop_sign
func.func @drop_sign(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.cos"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The sine is odd, and stands between the negation and the cosine.
// never-fires: drop_sign
func.func @do_not_drop_sign(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.sin"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tfl.cos"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----
// fires: add_as_doubling
func.func @add_as_doubling(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.add"(%x, %x) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.mul"(%0, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The terms differ.
// never-fires: add_as_doubling
func.func @do_not_add_as_doubling(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.add"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.mul"(%0, %c0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: drop_self_extremum
func.func @drop_self_extremum(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.maximum"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// The operands differ.
// never-fires: drop_self_extremum
func.func @do_not_drop_self_extremum(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.maximum"(%x, %y) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// fires: square_as_product
func.func @square_as_product(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.sub"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.mul"(%0, %0) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// The factors differ.
// never-fires: square_as_product
func.func @do_not_square_as_product(%x: tensor<4xf32>, %y: tensor<4xf32>, %z: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.sub"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.mul"(%0, %z) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: recognize_squared_difference
func.func @recognize_squared_difference(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.sub"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.square"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// This is a sum.
// never-fires: recognize_squared_difference
func.func @do_not_recognize_squared_difference(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.add"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "tfl.square"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----
// fires: expand_power
func.func @expand_power(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<2.0> : tensor<f32>
  %0 = "tfl.pow"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// No cheaper op has this exponent.
// never-fires: expand_power
func.func @do_not_expand_power(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<2.5> : tensor<f32>
  %0 = "tfl.pow"(%x, %c0) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// fires: divide_by_root
func.func @divide_by_root(%x: tensor<8x8xf32>, %y: tensor<8xf32>) -> tensor<8x8xf32> {
  %0 = "tfl.sqrt"(%y) : (tensor<8xf32>) -> tensor<8xf32>
  %1 = "tfl.div"(%x, %0) {fused_activation_function = "NONE"} : (tensor<8x8xf32>, tensor<8xf32>) -> tensor<8x8xf32>
  return %1 : tensor<8x8xf32>
}

// -----
// The root is the dividend.
// never-fires: divide_by_root
func.func @do_not_divide_by_root(%x: tensor<8x8xf32>, %y: tensor<8xf32>) -> tensor<8x8xf32> {
  %0 = "tfl.sqrt"(%y) : (tensor<8xf32>) -> tensor<8xf32>
  %1 = "tfl.div"(%0, %x) {fused_activation_function = "NONE"} : (tensor<8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
  return %1 : tensor<8x8xf32>
}

// -----
// fires: resolve_zeros
func.func @resolve_zeros(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tfl.zeros_like"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
// The shape is dynamic.
// never-fires: resolve_zeros
func.func @do_not_resolve_zeros(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = "tfl.zeros_like"(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----
// precision: rounding
// fires: drop_mean_correction
func.func @drop_mean_correction(%x: tensor<2x3xf32>, %y: tensor<2x1xf32>) -> tensor<2x1xf32> {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %0 = "tfl.mean"(%x, %c0) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %1 = "tfl.sub"(%x, %0) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  %2 = "tfl.mean"(%1, %c0) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %3 = "tfl.square"(%2) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %4 = "tfl.sub"(%y, %3) {fused_activation_function = "NONE"} : (tensor<2x1xf32>, tensor<2x1xf32>) -> tensor<2x1xf32>
  return %4 : tensor<2x1xf32>
}

// -----
// The correction has the rows of `x` along its last axis, so it widens a single column.
// precision: rounding
// never-fires: drop_mean_correction
func.func @keep_correction_that_may_widen(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant dense<[1]> : tensor<1xi32>
  %0 = "tfl.mean"(%x, %c0) {keep_dims = true} : (tensor<?x?xf32>, tensor<1xi32>) -> tensor<?x1xf32>
  %1 = "tfl.sub"(%x, %0) {fused_activation_function = "NONE"} : (tensor<?x?xf32>, tensor<?x1xf32>) -> tensor<?x?xf32>
  %2 = "tfl.mean"(%1, %c0) {keep_dims = false} : (tensor<?x?xf32>, tensor<1xi32>) -> tensor<?xf32>
  %3 = "tfl.square"(%2) : (tensor<?xf32>) -> tensor<?xf32>
  %4 = "tfl.sub"(%x, %3) {fused_activation_function = "NONE"} : (tensor<?x?xf32>, tensor<?xf32>) -> tensor<?x?xf32>
  return %4 : tensor<?x?xf32>
}

// -----
// The means run along different axes.
// precision: rounding
// never-fires: drop_mean_correction
func.func @do_not_drop_mean_correction(%x: tensor<2x3xf32>, %y: tensor<2x1xf32>) -> tensor<2x1xf32> {
  %c0 = arith.constant dense<[0]> : tensor<1xi32>
  %0 = "tfl.mean"(%x, %c0) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<1x3xf32>
  %1 = "tfl.sub"(%x, %0) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %c1 = arith.constant dense<[1]> : tensor<1xi32>
  %2 = "tfl.mean"(%1, %c1) {keep_dims = true} : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<2x1xf32>
  %3 = "tfl.square"(%2) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %4 = "tfl.sub"(%y, %3) {fused_activation_function = "NONE"} : (tensor<2x1xf32>, tensor<2x1xf32>) -> tensor<2x1xf32>
  return %4 : tensor<2x1xf32>
}
// -----
// Multiplying by 3 rounds.
// never-fires: distribute_binary_scale
func.func @do_not_distribute_binary_scale(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant dense<1.0> : tensor<f32>
  %0 = "tfl.sub"(%c0, %x) {fused_activation_function = "NONE"} : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %c1 = arith.constant dense<3.0> : tensor<f32>
  %1 = "tfl.mul"(%0, %c1) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c2 = arith.constant dense<3.0> : tensor<f32>
  %2 = "tfl.add"(%1, %c2) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// -----

// fires: recognize_mean
func.func @mean(%x: tensor<2x4xf32>) -> tensor<2xf32> {
  %axis = arith.constant dense<1> : tensor<1xi32>
  %count = arith.constant dense<4.0> : tensor<f32>
  %0 = "tfl.sum"(%x, %axis) {keep_dims = false} : (tensor<2x4xf32>, tensor<1xi32>) -> tensor<2xf32>
  %1 = tfl.div(%0, %count) {fused_activation_function = "NONE"} : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// -----

// never-fires: recognize_mean
func.func @sum_over_another_count(%x: tensor<2x4xf32>) -> tensor<2xf32> {
  %axis = arith.constant dense<1> : tensor<1xi32>
  %count = arith.constant dense<3.0> : tensor<f32>
  %0 = "tfl.sum"(%x, %axis) {keep_dims = false} : (tensor<2x4xf32>, tensor<1xi32>) -> tensor<2xf32>
  %1 = tfl.mul(%0, %count) {fused_activation_function = "NONE"} : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
