func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c = arith.constant dense<2.0> : tensor<f32>
  %0 = "t.relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "t.abs"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "t.pool"(%1) {stride = 2 : i32, mode = "mean"} : (tensor<4xf32>) -> tensor<4xf32>
  %3 = "t.mul"(%2, %c) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}
