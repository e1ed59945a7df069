// RUN: isomer opt --tf-strip-noinline-attribute

func.func @marked() attributes {tf._noinline = true, tf._other = true} { return }
func.func @unmarked() attributes {no_inline} { return }
module @nested {
  func.func @marked() attributes {tf._noinline = true} { return }
}
