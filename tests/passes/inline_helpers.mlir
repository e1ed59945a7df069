// RUN: isomer opt --inline-helpers

// Private helpers go, also those that call each other.
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = call @relu(%x) : (tensor<f32>) -> tensor<f32>
  %1 = call @layer(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @layer(%x: tensor<f32>) -> tensor<f32> {
  %0 = "test.layer"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = call @relu(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @relu(%x: tensor<f32> {mhlo.layout_mode = "default"}) -> tensor<f32> {
  %0 = "test.relu"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// Every call here stays: its boundary means something.
func.func @left_alone(%x: tensor<i1>) {
  call @public(%x) : (tensor<i1>) -> ()
  call @sharded(%x) : (tensor<i1>) -> ()
  call @implements(%x) : (tensor<i1>) -> ()
  call @branches(%x) : (tensor<i1>) -> ()
  call @plain(%x) {mhlo.frontend_attributes = {_xla_compute_type = "host"}} : (tensor<i1>) -> ()
  "tf.PartitionedCall"(%x) <{f = @plain}> {_XlaMustCompile = true} : (tensor<i1>) -> ()
  %0 = "tfl.while"(%x) ({
  ^bb0(%carried: tensor<i1>):
    %1 = func.call @subgraph(%carried) : (tensor<i1>) -> tensor<i1>
    "tfl.yield"(%1) : (tensor<i1>) -> ()
  }, {
  ^bb0(%carried: tensor<i1>):
    %1 = func.call @subgraph(%carried) : (tensor<i1>) -> tensor<i1>
    "tfl.yield"(%1) : (tensor<i1>) -> ()
  }) : (tensor<i1>) -> tensor<i1>
  return
}
func.func @public(%x: tensor<i1>) { return }
func.func private @sharded(%x: tensor<i1> {mhlo.sharding = "{replicated}"}) { return }
func.func private @implements(%x: tensor<i1>) attributes {tf._implements = "lookup"} { return }
func.func private @branches(%x: tensor<i1>) {
  "test.jump"()[^end] : () -> ()
^end:
  return
}
func.func private @plain(%x: tensor<i1>) { return }
func.func private @subgraph(%x: tensor<i1>) -> tensor<i1> { return %x : tensor<i1> }
