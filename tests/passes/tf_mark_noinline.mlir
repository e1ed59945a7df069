// RUN: isomer opt --mark-functions-noinline=noinline-functions=first,third,missing

func.func @first() { return }
func.func @first_of_all() { return }
func.func private @third() attributes {tf._noinline = false} { return }
module @nested {
  func.func @first() { return }
}
