// RUN: isomer opt --tf-device-cluster-outlining

// Values from outside become arguments, in the order of their first use.
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf_device.cluster"() ({
    %2 = "tf.Sub"(%0, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %3 = "tf.Mul"(%2, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_device.return %3 : tensor<f32>
  }) {_cluster_outlined_function_name = "main", device = "/device:CPU:0"} : () -> tensor<f32>
  %4 = "tf_device.cluster"() ({
    tf_device.return %1 : tensor<f32>
  }) : () -> tensor<f32>
  return %4 : tensor<f32>
}

// -----

// Nested clusters.
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf_device.cluster"() ({
    %1 = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
    %2 = "tf_device.cluster"() ({
      %3 = "tf.Sub"(%1, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      tf_device.return %3 : tensor<f32>
    }) {_cluster_outlined_function_name = "inner"} : () -> tensor<f32>
    tf_device.return %2 : tensor<f32>
  }) {_cluster_outlined_function_name = "outer"} : () -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @main() {
  // expected-error @+1 {{a cluster needs one block}}
  "tf_device.cluster"() ({}) : () -> ()
  return
}
