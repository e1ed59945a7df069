// RUN: isomer opt --transform-interpreter

// Casts go to the callee's types and back.
func.func @main() -> tensor<2x3xf32> {
  %0 = "test.source"() : () -> tensor<2x3xf32>
  %1 = "test.old"(%0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}
func.func private @new(tensor<?x3xf32>) -> tensor<?x3xf32>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %source = transform.structured.match ops{["test.source"]} in %root : (!transform.any_op) -> !transform.any_op
    %old = transform.structured.match ops{["test.old"]} in %root : (!transform.any_op) -> !transform.any_op
    %in = transform.get_result %source[0] : (!transform.any_op) -> !transform.any_value
    %out = transform.get_result %old[0] : (!transform.any_op) -> !transform.any_value
    transform.func.cast_and_call @new(%in) -> %out before %old {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value) -> !transform.any_op
    transform.yield
  }
}

// -----

// A value may be both input and output, and the callee a handle.
func.func @main() -> memref<2xf32> {
  %0 = "test.source"() : () -> memref<2xf32>
  %1 = "test.old"(%0) : (memref<2xf32>) -> memref<2xf32>
  return %1 : memref<2xf32>
}
func.func private @new(memref<?xf32>) -> memref<?xf32>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %source = transform.structured.match ops{["test.source"]} in %root : (!transform.any_op) -> !transform.any_op
    %in = transform.get_result %source[0] : (!transform.any_op) -> !transform.any_value
    %new = transform.structured.match ops{["func.func"]} attributes {sym_name = "new"} in %root : (!transform.any_op) -> !transform.any_op
    transform.func.cast_and_call %new(%in) -> %in after %source : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// A cast that may fail needs permission.
func.func @main() -> tensor<?xf32> {
  %0 = "test.source"() : () -> tensor<?xf32>
  %1 = "test.old"(%0) : (tensor<?xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}
func.func private @new(tensor<4xf32>) -> tensor<4xf32>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %source = transform.structured.match ops{["test.source"]} in %root : (!transform.any_op) -> !transform.any_op
    %old = transform.structured.match ops{["test.old"]} in %root : (!transform.any_op) -> !transform.any_op
    %in = transform.get_result %source[0] : (!transform.any_op) -> !transform.any_value
    %out = transform.get_result %old[0] : (!transform.any_op) -> !transform.any_value
    transform.func.cast_and_call @new(%in) -> %out before %old {
      transform.type_conversion.tensor.cast_shape_dynamic_dims ignore_dynamic_info
    } : (!transform.any_op, !transform.any_value, !transform.any_value) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main() -> tensor<?xf32> {
  %0 = "test.source"() : () -> tensor<?xf32>
  %1 = "test.old"(%0) : (tensor<?xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}
func.func private @new(tensor<4xf32>) -> tensor<4xf32>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %source = transform.structured.match ops{["test.source"]} in %root : (!transform.any_op) -> !transform.any_op
    %old = transform.structured.match ops{["test.old"]} in %root : (!transform.any_op) -> !transform.any_op
    %in = transform.get_result %source[0] : (!transform.any_op) -> !transform.any_value
    %out = transform.get_result %old[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @+1 {{a cast from tensor<?xf32> to tensor<4xf32> may fail}}
    transform.func.cast_and_call @new(%in) -> %out before %old : (!transform.any_op, !transform.any_value, !transform.any_value) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main() -> tensor<2xf32> {
  %0 = "test.source"() : () -> tensor<2xf32>
  %1 = "test.old"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
func.func private @new(tensor<4xf32>) -> tensor<4xf32>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %source = transform.structured.match ops{["test.source"]} in %root : (!transform.any_op) -> !transform.any_op
    %old = transform.structured.match ops{["test.old"]} in %root : (!transform.any_op) -> !transform.any_op
    %in = transform.get_result %source[0] : (!transform.any_op) -> !transform.any_value
    %out = transform.get_result %old[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @+1 {{cannot cast tensor<2xf32> to tensor<4xf32>}}
    transform.func.cast_and_call @new(%in) -> %out before %old : (!transform.any_op, !transform.any_value, !transform.any_value) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main() -> i32 {
  %0 = "test.source"() : () -> i32
  %1 = "test.old"(%0) : (i32) -> i32
  return %1 : i32
}
func.func private @new(i32) -> i32
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %source = transform.structured.match ops{["test.source"]} in %root : (!transform.any_op) -> !transform.any_op
    %old = transform.structured.match ops{["test.old"]} in %root : (!transform.any_op) -> !transform.any_op
    %in = transform.get_result %source[0] : (!transform.any_op) -> !transform.any_value
    %out = transform.get_result %old[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @+1 {{the call cannot stand there}}
    transform.func.cast_and_call @new(%in) -> %out before %source : (!transform.any_op, !transform.any_value, !transform.any_value) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main() -> i32 {
  %0 = "test.source"() : () -> i32
  %1 = "test.old"(%0) : (i32) -> i32
  return %1 : i32
}
func.func private @new(i32) -> i32
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %old = transform.structured.match ops{["test.old"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @+1 {{@new has 1 arguments and 1 results, but the call has 0 inputs and 0 outputs}}
    transform.func.cast_and_call @new before %old : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main() -> i32 {
  %0 = "test.source"() : () -> i32
  %1 = "test.old"(%0) : (i32) -> i32
  return %1 : i32
}
func.func private @new(i32) -> i32
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %old = transform.structured.match ops{["test.old"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @+1 {{there is no function called @missing}}
    transform.func.cast_and_call @missing before %old : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main() -> i32 {
  %0 = "test.source"() : () -> i32
  %1 = "test.old"(%0) : (i32) -> i32
  return %1 : i32
}
func.func private @new(i32) -> i32
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %old = transform.structured.match ops{["test.old"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @+1 {{the callee must be a function, not 'test.old'}}
    transform.func.cast_and_call %old before %old : (!transform.any_op, !transform.any_op) -> !transform.any_op
    transform.yield
  }
}
