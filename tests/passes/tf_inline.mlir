// RUN: isomer opt --inline

// Inlined ops take the parts of the call's device that they leave open, through nested calls too.
func.func @devices(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.StatefulPartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @outer}> {device = "/job:worker/task:1/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @outer(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Cos"(%0) {device = ""} : (tensor<f32>) -> tensor<f32>
  %2 = "tf.Tan"(%1) {device = "/job:chief/gpu:2"} : (tensor<f32>) -> tensor<f32>
  %3 = "tf.PartitionedCall"(%2) <{config = "", config_proto = "", executor_type = "", f = @inner}> {device = "/device:GPU:1"} : (tensor<f32>) -> tensor<f32>
  return %3 : tensor<f32>
}
func.func private @inner(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Tanh"(%0) {device = "/task:7/device:TPU"} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}

// -----

// Where the types differ, casts bridge them.
func.func @casts(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @unranked}> : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Sin"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

// Only `true` keeps a function from being inlined.
func.func @marks(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @kept}> : (tensor<f32>) -> tensor<f32>
  %1 = "tf.PartitionedCall"(%0) <{config = "", config_proto = "", executor_type = "", f = @inlined}> : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @kept(%x: tensor<f32>) -> tensor<f32> attributes {tf._noinline = true} {
  %0 = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @inlined(%x: tensor<f32>) -> tensor<f32> attributes {tf._noinline = false} {
  %0 = "tf.Cos"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// A random op may move, but two copies of it would repeat each other's numbers.
func.func @random(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.StatefulPartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @once}> : (tensor<f32>) -> tensor<f32>
  %1 = "tf.StatefulPartitionedCall"(%0) <{config = "", config_proto = "", executor_type = "", f = @twice}> : (tensor<f32>) -> tensor<f32>
  %2 = "tf.StatefulPartitionedCall"(%1) <{config = "", config_proto = "", executor_type = "", f = @twice}> : (tensor<f32>) -> tensor<f32>
  return %2 : tensor<f32>
}
func.func private @once(%x: tensor<f32>) -> tensor<f32> {
  %shape = "tf.Shape"(%x) : (tensor<f32>) -> tensor<0xi32>
  %0 = "tf.RandomUniform"(%shape) <{seed = 1 : i64, seed2 = 2 : i64}> : (tensor<0xi32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @twice(%x: tensor<f32>) -> tensor<f32> {
  %shape = "tf.Shape"(%x) : (tensor<f32>) -> tensor<0xi32>
  %0 = "tf.RandomUniform"(%shape) <{seed = 1 : i64, seed2 = 2 : i64}> : (tensor<0xi32>) -> tensor<f32>
  return %0 : tensor<f32>
}
