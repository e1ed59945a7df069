// RUN: isomer opt --inline

// A private function goes with its last call. A public one stays, and so does one that was never called.
func.func @callers(%x: i32) -> i32 {
  %0 = call @outer(%x) : (i32) -> i32
  %1 = call @shared(%0) : (i32) -> i32
  %2:2 = call @swap(%0, %1) : (i32, i32) -> (i32, i32)
  return %2#0 : i32
}
func.func private @outer(%x: i32) -> i32 {
  %0 = call @shared(%x) : (i32) -> i32
  %1 = "test.outer"(%0) : (i32) -> i32
  return %1 : i32
}
func.func @shared(%x: i32) -> i32 {
  %0 = "test.shared"(%x) : (i32) -> i32
  return %0 : i32
}
func.func private @swap(%a: i32, %b: i32) -> (i32, i32) {
  return %b, %a : i32, i32
}
func.func private @never_called() {
  return
}

// -----

// Several blocks fit in a function, but not in a loop; nor does a function that took them in.
func.func @blocks(%c: i1, %x: i32, %n: index) -> i32 {
  %0 = call @choose(%c, %x) : (i1, i32) -> i32
  scf.for %i = %n to %n step %n {
    %1 = func.call @wrapper(%c, %x) : (i1, i32) -> i32
    func.call @straight(%1) : (i32) -> ()
  }
  return %0 : i32
}
func.func private @wrapper(%c: i1, %x: i32) -> i32 {
  %0 = call @choose(%c, %x) : (i1, i32) -> i32
  return %0 : i32
}
func.func private @choose(%c: i1, %x: i32) -> i32 {
  "test.branch"(%c)[^same, ^other] : (i1) -> ()
^same:
  return %x : i32
^other:
  %0 = "test.other"(%x) : (i32) -> i32
  return %0 : i32
}
func.func private @straight(%x: i32) {
  "test.use"(%x) : (i32) -> ()
  return
}

// -----

// Every call here stays.
func.func @left_alone() {
  call @marked() : () -> ()
  call @marked_for_tf() : () -> ()
  call @plain() {no_inline} : () -> ()
  call @external() : () -> ()
  call @ping() : () -> ()
  call @own_terminator() : () -> ()
  call @decomposition() : () -> ()
  "stablehlo.composite"() <{decomposition = @decomposition, name = "my.op"}> : () -> ()
  "test.region"() ({
    func.call @plain() : () -> ()
  }) : () -> ()
  "test.jump"()[^loop] : () -> ()
^loop:
  call @grows_stack() : () -> ()
  "test.jump"()[^loop] : () -> ()
}
func.func private @marked() attributes {no_inline} { return }
func.func private @marked_for_tf() attributes {tf._noinline = true} { return }
func.func private @plain() { return }
func.func private @external()
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}
func.func private @own_terminator() { "test.exit"() : () -> () }
func.func private @decomposition() { return }
func.func private @grows_stack() {
  %0 = memref.alloca() : memref<8xi8>
  return
}

// -----

// A function stays while anything else refers to it, and names are looked up in the nearest module.
func.func @referenced() {
  call @f() : () -> ()
  "test.refer"() {to = [#test.function<@f>]} : () -> ()
  return
}
func.func private @f() {
  "test.outer"() : () -> ()
  return
}
module @nested {
  func.func @caller() {
    call @f() : () -> ()
    return
  }
  func.func private @f() {
    "test.inner"() : () -> ()
    return
  }
}

// -----

// Unreachable code may feed a call its own result.
func.func @unreachable(%x: i32) -> i32 {
  return %x : i32
^dead:
  %0 = call @identity(%0) : (i32) -> i32
  return %0 : i32
}
func.func private @identity(%x: i32) -> i32 {
  return %x : i32
}
