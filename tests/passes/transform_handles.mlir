// RUN: isomer opt --transform-interpreter

// Each call shows what a handle stood for.
func.func @main() {
  "test.outer"() ({
    %0:3 = "test.values"() : () -> (i8, i16, i32)
    "test.use"(%0#0) {chosen} : (i8) -> ()
    "test.use"(%0#1) : (i16) -> ()
    "test.use"(%0#2) : (i32) -> ()
  }) : () -> ()
  return
}
func.func private @mark()
func.func private @take(i32, i8, i16)
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %uses = transform.structured.match ops{["test.use"]} in %root : (!transform.any_op) -> !transform.any_op
    %use:2 = transform.split_handle %uses {overflow_result = 0} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.func.cast_and_call @mark after %use#1 : (!transform.any_op) -> !transform.any_op
    %chosen = transform.structured.match ops{["test.use"]} attributes {chosen} in %root : (!transform.any_op) -> !transform.any_op
    transform.func.cast_and_call @mark before %chosen : (!transform.any_op) -> !transform.any_op
    %outer = transform.get_parent_op %uses {deduplicate} : (!transform.any_op) -> !transform.op<"test.outer">
    transform.func.cast_and_call @mark after %outer : (!transform.op<"test.outer">) -> !transform.any_op
    %values = transform.structured.match ops{["test.values"]} in %root : (!transform.any_op) -> !transform.any_op
    %last = transform.get_result %values[-1] : (!transform.any_op) -> !transform.any_value
    %others = transform.get_result %values[except(2)] : (!transform.any_op) -> !transform.any_value
    %all = transform.get_result %values[all] : (!transform.any_op) -> !transform.any_value
    %merged = transform.merge_handles deduplicate %last, %others, %all : !transform.any_value
    %wide = transform.structured.match ops{["test.use"]} filter_operand_types = [i32] in %root : (!transform.any_op) -> !transform.any_op
    transform.func.cast_and_call @take(%merged) after %wide : (!transform.any_op, !transform.any_value) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main() {
  %0 = "test.op"() : () -> i8
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["test.op"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @+1 {{cannot split a handle with 1 entries into 2}}
    %parts:2 = transform.split_handle %op : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @main() {
  %0 = "test.op"() : () -> i8
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["test.op"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @+1 {{'test.op' has no result 1}}
    %value = transform.get_result %op[1] : (!transform.any_op) -> !transform.any_value
    transform.yield
  }
}

// -----

func.func @main() {
  %0 = "test.op"() : () -> i8
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{'builtin.module' has no such parent}}
    %parent = transform.get_parent_op %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main() {
  %0 = "test.op"() : () -> i8
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{cannot hold 'test.op'}}
    %op = transform.structured.match ops{["test.op"]} in %root : (!transform.any_op) -> !transform.op<"func.func">
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{'transform.print' is not supported}}
    "transform.print"() : () -> ()
    transform.yield
  }
}

// -----

// expected-error @unknown {{there is no transform.named_sequence called @__transform_main}}
func.func @main() {
  %0 = "test.op"() : () -> i8
  return
}
