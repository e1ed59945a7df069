// RUN: isomer opt --tf-xla-cluster-formation --tf-xla-cluster-formation --tf-xla-rewrite --inline

// Forming clusters again changes nothing, and the rewrite outlines them itself.
func.func @main(%r: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) -> tensor<f32> attributes {tf.entry_function = {}} {
  %0 = "tf.StatefulPartitionedCall"(%r, %x) <{config = "", config_proto = "", executor_type = "", f = @read}> {_xla_compile_device_type = "CPU"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @read(%r: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%r) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %1 = "tf.Sub"(%0, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
