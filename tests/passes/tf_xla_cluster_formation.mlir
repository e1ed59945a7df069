// RUN: isomer opt --tf-xla-cluster-formation

// Only the outermost marked call gets a cluster, and the callee of the call around it becomes noinline.
func.func @main(%x: tensor<f32>) -> tensor<f32> attributes {tf.entry_function = {}} {
  %0 = "tf.PartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @host}> : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @host(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @outermost}> {_xla_compile_device_type = "CPU", device = "/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @outermost(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @inner}> {_xla_compile_device_type = "CPU"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @inner(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @leaf}> : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @leaf(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
func.func @no_entry(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @leaf}> {_xla_compile_device_type = "CPU"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// A function that is reached twice, or from itself, is handled once.
func.func @main(%x: tensor<f32>) -> tensor<f32> attributes {tf.entry_function = {}} {
  %0 = call @twice(%x) : (tensor<f32>) -> tensor<f32>
  %1 = call @twice(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @twice(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @leaf}> {_xla_compile_device_type = "CPU"} : (tensor<f32>) -> tensor<f32>
  %1 = call @twice(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @leaf(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}

// -----

func.func @main(%x: tensor<f32>) -> tensor<f32> attributes {tf.entry_function = {}} {
  // expected-error @+1 {{there is no function called @missing}}
  %0 = "tf.PartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @missing}> {_xla_compile_device_type = "CPU"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
