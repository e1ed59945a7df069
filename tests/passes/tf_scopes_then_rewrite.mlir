// RUN: isomer opt --cluster-scoping --rewrite

// The two bounds of a clamp become one op within a stage, but not across the edge of one.
func.func @stages(%x: tensor<4xf32>) -> tensor<4xf32> {
  %six = "tf.Const"() <{value = dense<6.0> : tensor<f32>}> : () -> tensor<f32>
  %0 = "tf.Relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tf.Minimum"(%0, %six) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %2 = "tf.Neg"(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %3 = "tf.Relu"(%2) : (tensor<4xf32>) -> tensor<4xf32>
  %4 = "tf.Relu6"(%3) : (tensor<4xf32>) -> tensor<4xf32>
  "tf.Stage"(%3) : (tensor<4xf32>) -> ()
  return %4 : tensor<4xf32>
}

// -----

// Equal ops are merged on one device, but not across two.
func.func @devices(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = "tf.Relu"(%x) {device = "/device:CPU:0"} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "tf.Relu"(%x) {device = "/device:CPU:0"} : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.Relu"(%x) {device = "/device:GPU:0"} : (tensor<4xf32>) -> tensor<4xf32>
  return %0, %1, %2 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
