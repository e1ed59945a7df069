// Once the transpose is a reshape, LiteRT's mul would overwrite %1, which %2 still needs. What protects it is of no new kind.
// target: micro
func.func @shared_through_a_reshape(%x: tensor<1x4xf32>, %a: tensor<1x4xf32>, %b: tensor<4x1xf32>) -> (tensor<4x1xf32>, tensor<2x2xf32>) {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %square = arith.constant dense<2> : tensor<2xi32>
  %0 = "tfl.logistic"(%x) : (tensor<1x4xf32>) -> tensor<1x4xf32>
  %1 = tfl.add %0, %a {fused_activation_function = "NONE"} : tensor<1x4xf32>
  %2 = "tfl.reshape"(%1, %square) : (tensor<1x4xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %3 = "tfl.transpose"(%1, %order) : (tensor<1x4xf32>, tensor<2xi32>) -> tensor<4x1xf32>
  %4 = tfl.mul %3, %b {fused_activation_function = "NONE"} : tensor<4x1xf32>
  %5 = "tfl.tanh"(%4) : (tensor<4x1xf32>) -> tensor<4x1xf32>
  %6 = "tfl.tanh"(%2) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %5, %6 : tensor<4x1xf32>, tensor<2x2xf32>
}
