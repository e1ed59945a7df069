// RUN: isomer opt --symbol-dce

// Whatever is called `dead` goes, though the two refer to each other.
module attributes {test.entry = @named_by_module} {
  func.func @main() {
    call @called() : () -> ()
    "tfl.call_once"() <{session_init_function = "named_by_string"}> : () -> ()
    return
  }
  func.func private @called() {
    "test.refer"() {to = {key = [@in_array]}, via = #tf_type.func<@"in dialect attribute", {}>} : () -> ()
    return
  }
  func.func private @named_by_module()
  func.func private @named_by_string()
  func.func private @in_array()
  func.func private @"in dialect attribute"()
  func.func private @dead() {
    "test.refer"() {to = @dead_global} : () -> ()
    return
  }
  "test.global"() {initializer = @dead, sym_name = "dead_global", sym_visibility = "private"} : () -> ()
  module @nested {
    func.func @main() { return }
    func.func private @dead()
    func.func private @called() attributes {test.note = "dead, though the outer one is not"}
  }
}
