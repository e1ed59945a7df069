module {
  func.func @main(%arg0: tensor<4xf32>, %arg1: tensor<f32>) -> tensor<4xi1> {
    %0 = tfl.add %arg0, %arg0 {fused_activation_function = "RELU"} : tensor<4xf32>
    %1 = tfl.mul(%0, %arg1) <{fused_activation_function = "NONE"}> : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %2 = "tfl.maximum"(%1, %arg0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %3 = tfl.less(%2, %arg0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    return %3 : tensor<4xi1>
  }
}
