// RUN: isomer opt --transform-interpreter

// The first and third arguments are the same at every call; the second only at one.
func.func private @f(%a: i32 {test.a}, %b: i32 {test.b}, %c: i32 {test.c}, %d: i32 {test.d}) {
  "test.use"(%a, %b, %c, %d) : (i32, i32, i32, i32) -> ()
  return
}
func.func @main(%x: i32, %y: i32) {
  call @f(%x, %x, %x, %y) : (i32, i32, i32, i32) -> ()
  call @f(%y, %x, %y, %x) : (i32, i32, i32, i32) -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.func.deduplicate_func_args @f at %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// Without a call, nothing is known to be the same.
func.func @f(%a: i32, %b: i32) { return }
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.func.deduplicate_func_args @f at %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func private @f(i8, i16)
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{@f, which is external}}
    transform.func.deduplicate_func_args @f at %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
