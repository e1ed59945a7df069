// fires: resolve_select
func.func @resolve_select(%a: i32, %b: i32) -> i32 {
  %0 = arith.constant false
  %1 = arith.select %0, %a, %b : i32
  return %1 : i32
}

// -----
// never-fires: resolve_select
func.func @mixed_mask(%a: vector<2xi32>, %b: vector<2xi32>) -> vector<2xi32> {
  %0 = arith.constant dense<[true, false]> : vector<2xi1>
  %1 = arith.select %0, %a, %b : vector<2xi1>, vector<2xi32>
  return %1 : vector<2xi32>
}

// -----
// fires: drop_idle_select
func.func @drop_idle_select(%p: i1, %x: i32) -> i32 {
  %0 = arith.select %p, %x, %x : i32
  return %0 : i32
}

// -----
// never-fires: drop_idle_select
func.func @two_choices(%p: i1, %x: i32, %y: i32) -> i32 {
  %0 = arith.select %p, %x, %y : i32
  return %0 : i32
}

// -----
// fires: select_on_complement
func.func @select_on_complement(%a: i32, %b: i32, %p: i1) -> i32 {
  %0 = arith.constant true
  %1 = arith.xori %p, %0 : i1
  %2 = arith.select %1, %a, %b : i32
  return %2 : i32
}

// -----
// never-fires: select_on_complement
func.func @variable_flip(%a: i32, %b: i32, %p: i1, %q: i1) -> i32 {
  %0 = arith.xori %p, %q : i1
  %1 = arith.select %0, %a, %b : i32
  return %1 : i32
}

// -----
// fires: resolve_select_if_true
func.func @resolve_select_if_true(%a: i32, %b: i32, %c: i32, %p: i1) -> i32 {
  %0 = arith.select %p, %a, %b : i32
  %1 = arith.select %p, %0, %c : i32
  return %1 : i32
}

// -----
// never-fires: resolve_select_if_true
func.func @inner_condition_may_be_poison(%a: i32, %b: i32, %p: i1, %q: i1) -> i32 {
  %0 = arith.select %q, %a, %b : i32
  %1 = arith.select %p, %0, %b : i32
  return %1 : i32
}

// -----
// fires: resolve_select_if_false
func.func @resolve_select_if_false(%a: i32, %b: i32, %c: i32, %p: i1) -> i32 {
  %0 = arith.select %p, %b, %c : i32
  %1 = arith.select %p, %a, %0 : i32
  return %1 : i32
}

// -----
// never-fires: resolve_select_if_false
func.func @another_condition(%a: i32, %b: i32, %c: i32, %p: i1, %q: i1) -> i32 {
  %0 = arith.select %q, %b, %c : i32
  %1 = arith.select %p, %a, %0 : i32
  return %1 : i32
}

// -----
// fires: select_as_extension
func.func @select_as_extension(%p: i1) -> (i32, i32, i1) {
  %0 = arith.constant 1 : i32
  %1 = arith.constant 0 : i32
  %2 = arith.select %p, %0, %1 : i32
  %3 = arith.constant -1 : i32
  %4 = arith.select %p, %3, %1 : i32
  %5 = arith.constant true
  %6 = arith.constant false
  %7 = arith.select %p, %5, %6 : i1
  return %2, %4, %7 : i32, i32, i1
}

// -----
// never-fires: select_as_extension
func.func @one_condition_for_a_vector(%p: i1) -> vector<2xi32> {
  %0 = arith.constant dense<1> : vector<2xi32>
  %1 = arith.constant dense<0> : vector<2xi32>
  %2 = arith.select %p, %0, %1 : vector<2xi32>
  return %2 : vector<2xi32>
}

// -----
// fires: select_as_complement
func.func @select_as_complement(%p: i1) -> i1 {
  %0 = arith.constant false
  %1 = arith.constant true
  %2 = arith.select %p, %0, %1 : i1
  return %2 : i1
}

// -----
// never-fires: select_as_complement
func.func @other_side_may_be_poison(%p: i1, %q: i1) -> i1 {
  %0 = arith.constant false
  %1 = arith.select %p, %q, %0 : i1
  return %1 : i1
}

// -----
// fires: select_compared
func.func @select_compared(%a: i32, %b: i32) -> (i32, i32) {
  %0 = arith.cmpi ult, %a, %b : i32
  %1 = arith.select %0, %a, %b : i32
  %2 = arith.cmpi eq, %a, %b : i32
  %3 = arith.select %2, %a, %b : i32
  return %1, %3 : i32, i32
}

// -----
// never-fires: select_compared
func.func @other_choice(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = arith.cmpi ult, %a, %b : i32
  %1 = arith.select %0, %a, %c : i32
  return %1 : i32
}

// -----
// fires: select_compared_mirrored
func.func @select_compared_mirrored(%x: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.cmpi slt, %x, %0 : i32
  %2 = arith.select %1, %0, %x : i32
  return %2 : i32
}

// -----
// never-fires: select_compared_mirrored
func.func @other_constant(%x: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.cmpi slt, %x, %0 : i32
  %2 = arith.constant 1 : i32
  %3 = arith.select %1, %2, %x : i32
  return %3 : i32
}

// -----
// fires: factor_select
func.func @factor_select(%a: i32, %b: i32, %k: i32, %p: i1) -> i32 {
  %0 = arith.addi %a, %k : i32
  %1 = arith.addi %k, %b : i32
  %2 = arith.select %p, %0, %1 : i32
  return %2 : i32
}

// -----
// never-fires: factor_select
func.func @different_ops(%a: i32, %b: i32, %k: i32, %p: i1) -> i32 {
  %0 = arith.addi %a, %k : i32
  %1 = arith.subi %b, %k : i32
  %2 = arith.select %p, %0, %1 : i32
  return %2 : i32
}
