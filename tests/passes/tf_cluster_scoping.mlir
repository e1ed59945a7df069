// RUN: isomer opt --cluster-scoping

// The middle of a pipeline is in two scopes, an earlier scope is kept, and a bystander gets none.
func.func @pipeline(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Sin"(%x) {_XlaInternalScope = "mine"} : (tensor<f32>) -> tensor<f32>
  "tf.Stage"(%0) : (tensor<f32>) -> ()
  %1 = "tf.Unstage"() : () -> tensor<f32>
  %2 = "tf.Cos"(%1) : (tensor<f32>) -> tensor<f32>
  "tf.Stage"(%2) : (tensor<f32>) -> ()
  %3 = "tf.Tan"(%1) : (tensor<f32>) -> tensor<f32>
  %4 = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
  return %4 : tensor<f32>
}

// -----

// Values and control pass through islands.
func.func @graph(%x: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %sin:2 = tf_executor.island wraps "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
    %cos:2 = tf_executor.island wraps "tf.Cos"(%x) : (tensor<f32>) -> tensor<f32>
    %exp:2 = tf_executor.island {
      %0 = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32>
      tf_executor.yield %0 : tensor<f32>
    }
    %staged = tf_executor.island(%cos#1) wraps "tf.Stage"(%sin#0) : (tensor<f32>) -> ()
    tf_executor.fetch %exp#0, %staged : tensor<f32>, !tf_executor.control
  }
  return %result : tensor<f32>
}
