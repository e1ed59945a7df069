// RUN: isomer opt --inline --mlir-print-debuginfo

func.func @main() {
  call @outer() : () -> () loc("main.py":1:1)
  return loc(unknown)
} loc(unknown)
func.func private @outer() {
  call @inner() : () -> () loc("outer.py":2:2)
  return
}
func.func private @inner() {
  "test.op"() : () -> () loc("inner.py":3:3)
  return
}
