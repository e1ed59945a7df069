// RUN: isomer opt --transform-interpreter

// Attributes move with their positions, and every call follows.
func.func private @f(%a: i8 {test.a}, %b: i16, %c: i32 {test.c}) -> (i8 {test.first}, i16, i32) {
  return %a, %b, %c : i8, i16, i32
}
func.func @main(%a: i8, %b: i16, %c: i32) -> (i8, i16, i32) {
  %0:3 = call @f(%a, %b, %c) : (i8, i16, i32) -> (i8, i16, i32)
  %1:3 = call @f(%0#0, %0#1, %0#2) : (i8, i16, i32) -> (i8, i16, i32)
  return %1#0, %1#1, %1#2 : i8, i16, i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.func.replace_func_signature @f args_interchange = [1, 2, 0] results_interchange = [2, 0, 1] at %root {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// The first result is a fresh handle to the module.
func.func private @f(i8, i16)
func.func private @g() -> (i8, i16)
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %edited:2 = transform.func.replace_func_signature @f args_interchange = [1, 0] results_interchange = [] at %root {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.func.replace_func_signature @g args_interchange = [] results_interchange = [1, 0] at %edited#0 {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func private @f(i8, i16)
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.func.replace_func_signature @f args_interchange = [1, 0] results_interchange = [] at %root {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // expected-error @+1 {{operand #0 is a stale handle: 'transform.func.replace_func_signature' on line}}
    transform.func.replace_func_signature @f args_interchange = [1, 0] results_interchange = [] at %root {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func private @f(i8, i16)
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.func.replace_func_signature @f args_interchange = [1, 0] results_interchange = [] at %root {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // expected-error @+1 {{stale handle}}
    %parent = transform.get_parent_op %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func private @f(i8, i16)
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{[0, 0] is not a permutation of the 2 arguments of @f}}
    transform.func.replace_func_signature @f args_interchange = [0, 0] results_interchange = [] at %root {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func private @f(i8, i16)
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{[0, 2] is not a permutation}}
    transform.func.replace_func_signature @f args_interchange = [0, 2] results_interchange = [] at %root {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func private @f(i8, i16)
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{[0] is not a permutation of the 0 results of @f}}
    transform.func.replace_func_signature @f args_interchange = [0, 1] results_interchange = [0] at %root {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func private @f(i8, i16)
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{there is no function called @g}}
    transform.func.replace_func_signature @g args_interchange = [] results_interchange = [] at %root {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func private @f(i8, i16)
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @+1 {{expected a handle to a module, not to 'func.func'}}
    transform.func.replace_func_signature @f args_interchange = [1, 0] results_interchange = [] at %f {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func private @f(i8, i16)
"test.table"() {entries = [@f]} : () -> ()
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{cannot adjust the use of @f by 'test.table'}}
    transform.func.replace_func_signature @f args_interchange = [1, 0] results_interchange = [] at %root {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func private @f(i8, i16)
func.func @main(%a: i8, %b: i16) {
  // expected-error @+1 {{passes (i8, i16), but the callee takes (i16, i8)}}
  call @f(%a, %b) : (i8, i16) -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.func.replace_func_signature @f args_interchange = [1, 0] results_interchange = [] at %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
