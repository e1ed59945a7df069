func.func @gather_in_batches() -> tensor<2x2xf32> {
  %c0 = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %c1 = arith.constant dense<[[2, 0], [1, 1]]> : tensor<2x2xi32>
  %0 = "tfl.gather"(%c0, %c1) {axis = 1 : i32, batch_dims = 1 : i32} : (tensor<2x3xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----
func.func @scatter_adds_up() -> tensor<3x2xf32> {
  %c0 = arith.constant dense<[[2], [0], [2]]> : tensor<3x1xi32>
  %c1 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %c2 = arith.constant dense<[3, 2]> : tensor<2xi32>
  %0 = "tfl.scatter_nd"(%c0, %c1, %c2) : (tensor<3x1xi32>, tensor<3x2xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// -----
func.func @update_moves_to_fit() -> tensor<4xf32> {
  %c0 = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %c1 = arith.constant dense<[8.0, 9.0]> : tensor<2xf32>
  %c2 = arith.constant dense<[3]> : tensor<1xi32>
  %0 = "tfl.dynamic_update_slice"(%c0, %c1, %c2) : (tensor<4xf32>, tensor<2xf32>, tensor<1xi32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----
func.func @top_k_keeps_ties_in_order() -> (tensor<2x2xf32>, tensor<2x2xi32>) {
  %c0 = arith.constant dense<[[1.0, 5.0, 5.0], [3.0, 2.0, 4.0]]> : tensor<2x3xf32>
  %c1 = arith.constant dense<2> : tensor<i32>
  %0:2 = "tfl.topk_v2"(%c0, %c1) : (tensor<2x3xf32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
  return %0#0, %0#1 : tensor<2x2xf32>, tensor<2x2xi32>
}

// -----
func.func @conv_3d() -> tensor<1x2x1x1x1xf32> {
  %c0 = arith.constant dense<[[[[[1.0, 2.0]], [[3.0, 4.0]]], [[[5.0, 6.0]], [[7.0, 8.0]]], [[[9.0, 10.0]], [[11.0, 12.0]]]]]> : tensor<1x3x2x1x2xf32>
  %c1 = arith.constant dense<[[[[[1.0], [2.0]]], [[[3.0], [4.0]]]], [[[[5.0], [6.0]]], [[[7.0], [8.0]]]]]> : tensor<2x2x1x2x1xf32>
  %c2 = arith.constant dense<[0.5]> : tensor<1xf32>
  %0 = "tfl.conv_3d"(%c0, %c1, %c2) {dilation_d_factor = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_d = 1 : i32, stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<1x3x2x1x2xf32>, tensor<2x2x1x2x1xf32>, tensor<1xf32>) -> tensor<1x2x1x1x1xf32>
  return %0 : tensor<1x2x1x1x1xf32>
}

// -----
func.func @strided_conv() -> tensor<1x2x2x1xf32> {
  %c0 = arith.constant dense<[[[[1.0], [2.0], [3.0]], [[4.0], [5.0], [6.0]], [[7.0], [8.0], [9.0]]]]> : tensor<1x3x3x1xf32>
  %c1 = arith.constant dense<[[[[1.0], [2.0]], [[3.0], [4.0]]]]> : tensor<1x2x2x1xf32>
  %c2 = arith.constant dense<0.5> : tensor<1xf32>
  %0 = "tfl.conv_2d"(%c0, %c1, %c2) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "RELU", padding = "SAME", stride_h = 2 : i32, stride_w = 2 : i32} : (tensor<1x3x3x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  return %0 : tensor<1x2x2x1xf32>
}

// -----
func.func @upscale() -> tensor<1x2x6x1xf32> {
  %c0 = arith.constant dense<[[[[1.0], [2.0]]]]> : tensor<1x1x2x1xf32>
  %c1 = arith.constant dense<[2, 6]> : tensor<2xi32>
  %0 = "tfl.resize_nearest_neighbor"(%c0, %c1) {align_corners = false, half_pixel_centers = true} : (tensor<1x1x2x1xf32>, tensor<2xi32>) -> tensor<1x2x6x1xf32>
  return %0 : tensor<1x2x6x1xf32>
}

// -----
func.func @pick_rows() -> tensor<2x2xf32> {
  %c0 = arith.constant dense<[true, false]> : tensor<2xi1>
  %c1 = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %c2 = arith.constant dense<[[5.0, 6.0], [7.0, 8.0]]> : tensor<2x2xf32>
  %0 = "tfl.select"(%c0, %c1, %c2) : (tensor<2xi1>, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----
func.func @floor_of_negatives() -> (tensor<2xi32>, tensor<2xi32>) {
  %c0 = arith.constant dense<[-7, 7]> : tensor<2xi32>
  %c1 = arith.constant dense<[2, -2]> : tensor<2xi32>
  %0 = "tfl.floor_div"(%c0, %c1) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %1 = "tfl.floor_mod"(%c0, %c1) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0, %1 : tensor<2xi32>, tensor<2xi32>
}

// -----
func.func @same_bits() -> tensor<2xi32> {
  %c0 = arith.constant dense<[1.0, -2.0]> : tensor<2xf32>
  %0 = "tfl.bitcast"(%c0) : (tensor<2xf32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// -----
// Compressed weights stay compressed.
func.func @half_weights() -> tensor<2xf32> {
  %c0 = arith.constant dense<[1.0, 2.0]> : tensor<2xf16>
  %0 = "tfl.dequantize"(%c0) : (tensor<2xf16>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----
// Folding would inflate the model.
func.func @large_tile() -> tensor<65536x2xf32> {
  %c0 = arith.constant dense<[[1.0, 2.0]]> : tensor<1x2xf32>
  %c1 = arith.constant dense<[65536, 1]> : tensor<2xi32>
  %0 = "tfl.tile"(%c0, %c1) : (tensor<1x2xf32>, tensor<2xi32>) -> tensor<65536x2xf32>
  return %0 : tensor<65536x2xf32>
}

// -----
// The kernel reports an error, so there is no value.
func.func @integer_division_by_zero() -> tensor<2xi32> {
  %c0 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %c1 = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = "tfl.div"(%c0, %c1) {fused_activation_function = "NONE"} : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
