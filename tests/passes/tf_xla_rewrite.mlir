// RUN: isomer opt --tf-xla-rewrite

// Resources go last, in the launch and in its callee.
func.func @main(%r: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) -> tensor<f32> {
  %0 = "tf_device.cluster_func"(%r, %x) <{func = @read}> {_xla_compile_device_type = "CPU", allow_soft_placement = true, device = "/device:CPU:0"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> tensor<f32>
  %1 = "tf_device.cluster_func"(%0) <{func = @leaf}> {_xla_compile_device_type = "CPU", allow_soft_placement = true, device = "/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @read(%r: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%r) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.Sub"(%0, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @leaf(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}

// -----

// A callee is reordered once, and in a copy if it has other users.
func.func @main(%r: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) -> tensor<f32> {
  %0 = "tf_device.cluster_func"(%r, %x) <{func = @read}> {_xla_compile_device_type = "CPU", allow_soft_placement = true, device = "/device:CPU:0"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> tensor<f32>
  %1 = "tf_device.cluster_func"(%r, %0) <{func = @read}> {_xla_compile_device_type = "CPU", allow_soft_placement = true, device = "/device:CPU:0"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> tensor<f32>
  %2 = call @read(%r, %1) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> tensor<f32>
  return %2 : tensor<f32>
}
func.func private @read(%r: tensor<!tf_type.resource<tensor<f32>>> {tf._user_specified_name = "r"}, %x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%r) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.Sub"(%0, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}

// -----

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{there is no function called @missing}}
  %0 = "tf_device.cluster_func"(%x) <{func = @missing}> {_xla_compile_device_type = "CPU"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{the operands of this cluster are not the arguments of @read}}
  %0 = "tf_device.cluster_func"(%x) <{func = @read}> {_xla_compile_device_type = "CPU"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @read(%r: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%r) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.Sub"(%0, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
