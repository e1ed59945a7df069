// A residual block as an importer leaves it: channels first, explicit padding, batch norm and relu6 written out.
func.func @main(%x: tensor<1x8x8x2xf32>) -> tensor<1x8x8x2xf32> {
  %to_nchw = arith.constant dense<[0, 3, 1, 2]> : tensor<4xi32>
  %to_nhwc = arith.constant dense<[0, 2, 3, 1]> : tensor<4xi32>
  %border = arith.constant dense<[[0, 0], [0, 0], [1, 1], [1, 1]]> : tensor<4x2xi32>
  %filter = arith.constant dense<0.25> : tensor<2x3x3x2xf32>
  %bias = arith.constant dense<[0.5, -0.5]> : tensor<2xf32>
  %gamma = arith.constant dense<[[[2.0]], [[4.0]]]> : tensor<2x1x1xf32>
  %beta = arith.constant dense<[[[1.0]], [[3.0]]]> : tensor<2x1x1xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %six = arith.constant dense<6.0> : tensor<f32>

  %0 = "tfl.transpose"(%x, %to_nchw) : (tensor<1x8x8x2xf32>, tensor<4xi32>) -> tensor<1x2x8x8xf32>
  %1 = "tfl.pad"(%0, %border) : (tensor<1x2x8x8xf32>, tensor<4x2xi32>) -> tensor<1x2x10x10xf32>
  %2 = "tfl.transpose"(%1, %to_nhwc) : (tensor<1x2x10x10xf32>, tensor<4xi32>) -> tensor<1x10x10x2xf32>
  %3 = "tfl.conv_2d"(%2, %filter, %bias) {
    dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE",
    padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32
  } : (tensor<1x10x10x2xf32>, tensor<2x3x3x2xf32>, tensor<2xf32>) -> tensor<1x8x8x2xf32>
  %4 = "tfl.transpose"(%3, %to_nchw) : (tensor<1x8x8x2xf32>, tensor<4xi32>) -> tensor<1x2x8x8xf32>
  %5 = tfl.mul(%gamma, %4) {fused_activation_function = "NONE"} : (tensor<2x1x1xf32>, tensor<1x2x8x8xf32>) -> tensor<1x2x8x8xf32>
  %6 = tfl.add(%5, %beta) {fused_activation_function = "NONE"} : (tensor<1x2x8x8xf32>, tensor<2x1x1xf32>) -> tensor<1x2x8x8xf32>
  %7 = tfl.add %6, %0 {fused_activation_function = "NONE"} : tensor<1x2x8x8xf32>
  %8 = "tfl.minimum"(%six, %7) : (tensor<f32>, tensor<1x2x8x8xf32>) -> tensor<1x2x8x8xf32>
  %9 = "tfl.transpose"(%8, %to_nhwc) : (tensor<1x2x8x8xf32>, tensor<4xi32>) -> tensor<1x8x8x2xf32>
  %10 = "tfl.maximum"(%9, %zero) : (tensor<1x8x8x2xf32>, tensor<f32>) -> tensor<1x8x8x2xf32>
  return %10 : tensor<1x8x8x2xf32>
}
