// fires: merge_scales
func.func @merge_scales(%x: i32) -> i32 {
  %0 = arith.constant 4 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.constant 3 : i32
  %3 = arith.muli %1, %2 : i32
  return %3 : i32
}

// -----
// never-fires: merge_scales
func.func @shift_too_far(%x: i32) -> i32 {
  %0 = arith.constant 32 : i32
  %1 = arith.shli %x, %0 : i32
  %2 = arith.constant 3 : i32
  %3 = arith.muli %1, %2 : i32
  return %3 : i32
}

// -----
// fires: merge_distant_scales
func.func @merge_distant_scales(%x: i32, %y: i32) -> i32 {
  %0 = arith.constant 3 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.muli %1, %y : i32
  %3 = arith.constant 5 : i32
  %4 = arith.muli %2, %3 : i32
  return %4 : i32
}

// -----
// never-fires: merge_distant_scales
func.func @sum_between(%x: i32, %y: i32) -> i32 {
  %0 = arith.constant 3 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.addi %1, %y : i32
  %3 = arith.constant 5 : i32
  %4 = arith.muli %2, %3 : i32
  return %4 : i32
}

// -----
// fires: scale_negation
func.func @scale_negation(%x: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.subi %0, %x : i32
  %2 = arith.constant 3 : i32
  %3 = arith.muli %1, %2 : i32
  return %3 : i32
}

// -----
// never-fires: scale_negation
func.func @variable_factor(%x: i32, %y: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.subi %0, %x : i32
  %2 = arith.muli %1, %y : i32
  return %2 : i32
}

// -----
// fires: negate_scale
func.func @negate_scale(%x: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.constant 3 : i32
  %2 = arith.shli %x, %1 : i32
  %3 = arith.subi %0, %2 : i32
  return %3 : i32
}

// -----
// never-fires: negate_scale
func.func @shifted_constant(%x: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.constant 3 : i32
  %2 = arith.shli %1, %x : i32
  %3 = arith.subi %0, %2 : i32
  return %3 : i32
}

// -----
// fires: multiply_negations
func.func @multiply_negations(%a: i32, %b: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.subi %0, %a : i32
  %2 = arith.subi %0, %b : i32
  %3 = arith.muli %1, %2 : i32
  return %3 : i32
}

// -----
// never-fires: multiply_negations
func.func @one_negation(%a: i32, %b: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.subi %0, %a : i32
  %2 = arith.muli %1, %b : i32
  return %2 : i32
}

// -----
// fires: factor_sum
func.func @factor_sum(%a: i32, %b: i32, %k: i32) -> i32 {
  %0 = arith.muli %k, %a : i32
  %1 = arith.muli %b, %k : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}

// -----
// never-fires: factor_sum
func.func @shifted_by_different_amounts(%a: i32, %b: i32, %k: i32) -> i32 {
  %0 = arith.shli %k, %a : i32
  %1 = arith.shli %k, %b : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}

// -----
// fires: collect_multiples
func.func @collect_multiples(%x: i32) -> i32 {
  %0 = arith.constant 11 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.constant 2 : i32
  %3 = arith.shli %x, %2 : i32
  %4 = arith.subi %1, %3 : i32
  return %4 : i32
}

// -----
// never-fires: collect_multiples
func.func @two_values(%x: i32, %y: i32) -> i32 {
  %0 = arith.constant 11 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.constant 2 : i32
  %3 = arith.shli %y, %2 : i32
  %4 = arith.subi %1, %3 : i32
  return %4 : i32
}

// -----
// fires: collect_into_multiple
func.func @collect_into_multiple(%x: i32) -> i32 {
  %0 = arith.constant 6 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.addi %x, %1 : i32
  return %2 : i32
}

// -----
// never-fires: collect_into_multiple
func.func @another_value(%x: i32, %y: i32) -> i32 {
  %0 = arith.constant 6 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.addi %y, %1 : i32
  return %2 : i32
}

// -----
// fires: subtract_multiple
func.func @subtract_multiple(%x: i32) -> i32 {
  %0 = arith.constant 6 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.subi %x, %1 : i32
  return %2 : i32
}

// -----
// never-fires: subtract_multiple
func.func @another_multiple(%x: i32, %y: i32) -> i32 {
  %0 = arith.constant 6 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.subi %y, %1 : i32
  return %2 : i32
}

// -----
// fires: collect_repeated_term
func.func @collect_repeated_term(%x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  %1 = arith.addi %0, %x : i32
  %2 = arith.addi %1, %x : i32
  %3 = arith.addi %2, %x : i32
  return %3 : i32
}

// -----
// never-fires: collect_repeated_term
func.func @twice(%x: i32, %y: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  %1 = arith.addi %0, %y : i32
  return %1 : i32
}

// -----
// fires: distribute_to_scale
func.func @distribute_to_scale(%x: i32) -> i32 {
  %0 = arith.constant 3 : i32
  %1 = arith.muli %x, %0 : i32
  %2 = arith.constant 1 : i32
  %3 = arith.addi %1, %2 : i32
  %4 = arith.constant 5 : i32
  %5 = arith.muli %3, %4 : i32
  return %5 : i32
}

// -----
// never-fires: distribute_to_scale
func.func @no_scale_before(%x: i32) -> i32 {
  %0 = arith.constant 1 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.constant 5 : i32
  %3 = arith.muli %1, %2 : i32
  return %3 : i32
}

// -----
// fires: distribute_to_shift
func.func @distribute_to_shift(%x: i32) -> i32 {
  %0 = arith.constant 1 : i32
  %1 = arith.subi %x, %0 : i32
  %2 = arith.constant 5 : i32
  %3 = arith.muli %1, %2 : i32
  %4 = arith.constant 7 : i32
  %5 = arith.addi %3, %4 : i32
  return %5 : i32
}

// -----
// never-fires: distribute_to_shift
func.func @no_shift_after(%x: i32, %y: i32) -> i32 {
  %0 = arith.constant 1 : i32
  %1 = arith.subi %x, %0 : i32
  %2 = arith.constant 5 : i32
  %3 = arith.muli %1, %2 : i32
  %4 = arith.addi %3, %y : i32
  return %4 : i32
}

// -----
// fires: multiply_as_negation
func.func @multiply_as_negation(%x: i32) -> i32 {
  %0 = arith.constant -1 : i32
  %1 = arith.muli %x, %0 overflow<nsw, nuw> : i32
  return %1 : i32
}

// -----
// never-fires: multiply_as_negation
func.func @minus_two(%x: i32) -> i32 {
  %0 = arith.constant -2 : i32
  %1 = arith.muli %x, %0 : i32
  return %1 : i32
}

// -----
// fires: multiply_as_shift
func.func @multiply_as_shift(%x: i8) -> (i8, i8) {
  %0 = arith.constant 8 : i8
  %1 = arith.muli %x, %0 overflow<nsw, nuw> : i8
  %2 = arith.constant -128 : i8
  %3 = arith.muli %x, %2 overflow<nsw, nuw> : i8
  return %1, %3 : i8, i8
}

// -----
// never-fires: multiply_as_shift
func.func @six(%x: i32) -> i32 {
  %0 = arith.constant 6 : i32
  %1 = arith.muli %x, %0 : i32
  return %1 : i32
}

// -----
// never-fires: multiply_as_shift
func.func @beyond_a_narrow_index(%x: index) -> index {
  %0 = arith.constant 4294967296 : index
  %1 = arith.muli %x, %0 : index
  return %1 : index
}

// -----
// fires: narrow_low_half
func.func @narrow_low_half(%a: i32, %b: i32) -> i32 {
  %0:2 = arith.mului_extended %a, %b : i32
  return %0#0 : i32
}

// -----
// never-fires: narrow_low_half
func.func @both_halves(%a: i32, %b: i32) -> (i32, i32) {
  %0:2 = arith.mulsi_extended %a, %b : i32
  return %0#0, %0#1 : i32, i32
}

// -----
// fires: swap_constant_of_wide_op
func.func @swap_constant_of_wide_op(%x: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1:2 = arith.mulsi_extended %0, %x : i32
  return %1#1 : i32
}

// -----
// never-fires: swap_constant_of_wide_op
func.func @no_constant(%a: i32, %b: i32) -> i32 {
  %0:2 = arith.mulsi_extended %a, %b : i32
  return %0#1 : i32
}

// -----
// fires: resolve_high_half_of_zero
func.func @resolve_high_half_of_zero(%x: i32) -> (i32, i1) {
  %0 = arith.constant 0 : i32
  %1:2 = arith.addui_extended %x, %0 : i32, i1
  return %1#0, %1#1 : i32, i1
}

// -----
// never-fires: resolve_high_half_of_zero
func.func @carry_of_one(%x: i32) -> (i32, i1) {
  %0 = arith.constant 1 : i32
  %1:2 = arith.addui_extended %x, %0 : i32, i1
  return %1#0, %1#1 : i32, i1
}

// -----
// fires: resolve_high_half_of_one
func.func @resolve_high_half_of_one(%p: i1, %x: i32) -> (i32, i32, i1) {
  %0 = arith.constant 1 : i32
  %1:2 = arith.mulsi_extended %x, %0 : i32
  %2:2 = arith.mului_extended %x, %0 : i32
  %3 = arith.constant true
  %4:2 = arith.mulsi_extended %p, %3 : i1
  return %1#1, %2#1, %4#1 : i32, i32, i1
}

// -----
// never-fires: resolve_high_half_of_one
func.func @sign_of_an_index(%x: index) -> index {
  %0 = arith.constant 1 : index
  %1:2 = arith.mulsi_extended %x, %0 : index
  return %1#1 : index
}
