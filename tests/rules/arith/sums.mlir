// fires: regroup_sum
func.func @regroup_sum(%a: i32, %b: i32, %c: i32, %d: i32) -> i32 {
  %0 = arith.addi %b, %c : i32
  %1 = arith.addi %0, %d : i32
  %2 = arith.addi %a, %1 : i32
  %3 = arith.subi %2, %b : i32
  return %3 : i32
}

// -----
// never-fires: regroup_sum
func.func @nothing_to_gain(%a: i32, %b: i32, %c: i32, %d: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %c, %d : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}

// -----
// fires: merge_shifts
func.func @merge_shifts(%x: i32) -> i32 {
  %0 = arith.constant 10 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.constant 3 : i32
  %3 = arith.subi %1, %2 : i32
  return %3 : i32
}

// -----
// never-fires: merge_shifts
func.func @other_op(%x: i32) -> i32 {
  %0 = arith.constant 10 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.constant 3 : i32
  %3 = arith.muli %1, %2 : i32
  return %3 : i32
}

// -----
// The merged constant fits, so nsw stays.
func.func @flags_that_hold(%x: i8) -> i8 {
  %0 = arith.constant 20 : i8
  %1 = arith.addi %x, %0 overflow<nsw, nuw> : i8
  %2 = arith.constant 30 : i8
  %3 = arith.addi %1, %2 overflow<nsw> : i8
  return %3 : i8
}

// -----
// The merged constant wraps, so nsw goes.
func.func @flags_that_break(%x: i8) -> i8 {
  %0 = arith.constant 90 : i8
  %1 = arith.addi %x, %0 overflow<nsw> : i8
  %2 = arith.constant 70 : i8
  %3 = arith.addi %1, %2 overflow<nsw> : i8
  return %3 : i8
}

// -----
// fires: merge_shift_into_minuend
func.func @merge_shift_into_minuend(%x: i32) -> i32 {
  %0 = arith.constant 10 : i32
  %1 = arith.subi %0, %x : i32
  %2 = arith.constant 3 : i32
  %3 = arith.addi %1, %2 : i32
  return %3 : i32
}

// -----
// never-fires: merge_shift_into_minuend
func.func @variable_minuend(%a: i32, %x: i32) -> i32 {
  %0 = arith.subi %a, %x : i32
  %1 = arith.constant 3 : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}

// -----
// fires: merge_subtracted_shift
func.func @merge_subtracted_shift(%x: i32) -> i32 {
  %0 = arith.constant 10 : i32
  %1 = arith.constant 3 : i32
  %2 = arith.addi %x, %1 : i32
  %3 = arith.subi %0, %2 : i32
  return %3 : i32
}

// -----
// never-fires: merge_subtracted_shift
func.func @variable_term(%a: i32, %x: i32) -> i32 {
  %0 = arith.constant 10 : i32
  %1 = arith.addi %x, %a : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}

// -----
// fires: merge_minuends
func.func @merge_minuends(%x: i32) -> i32 {
  %0 = arith.constant 10 : i32
  %1 = arith.constant 3 : i32
  %2 = arith.subi %1, %x : i32
  %3 = arith.subi %0, %2 : i32
  return %3 : i32
}

// -----
// never-fires: merge_minuends
func.func @one_constant(%a: i32, %x: i32) -> i32 {
  %0 = arith.constant 10 : i32
  %1 = arith.subi %a, %x : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}

// -----
// fires: merge_distant_shifts
func.func @merge_distant_shifts(%x: i32, %y: i32) -> i32 {
  %0 = arith.constant 3 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.addi %1, %y : i32
  %3 = arith.constant 4 : i32
  %4 = arith.addi %2, %3 : i32
  return %4 : i32
}

// -----
// never-fires: merge_distant_shifts
func.func @product_between(%x: i32, %y: i32) -> i32 {
  %0 = arith.constant 3 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.muli %1, %y : i32
  %3 = arith.constant 4 : i32
  %4 = arith.addi %2, %3 : i32
  return %4 : i32
}

// -----
// fires: merge_parallel_shifts
func.func @merge_parallel_shifts(%x: i32, %y: i32) -> i32 {
  %0 = arith.constant 3 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.constant 4 : i32
  %3 = arith.addi %y, %2 : i32
  %4 = arith.subi %1, %3 : i32
  return %4 : i32
}

// -----
// never-fires: merge_parallel_shifts
func.func @shared_terms(%x: i32, %y: i32) -> (i32, i32, i32) {
  %0 = arith.constant 3 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.constant 4 : i32
  %3 = arith.addi %y, %2 : i32
  %4 = arith.subi %1, %3 : i32
  return %4, %1, %3 : i32, i32, i32
}

// -----
// fires: add_negation
func.func @add_negation(%a: i32, %b: i32) -> i32 {
  %0 = arith.constant -1 : i32
  %1 = arith.muli %b, %0 : i32
  %2 = arith.addi %a, %1 : i32
  return %2 : i32
}

// -----
// never-fires: add_negation
func.func @from_one(%a: i32, %b: i32) -> i32 {
  %0 = arith.constant 1 : i32
  %1 = arith.subi %0, %b : i32
  %2 = arith.addi %a, %1 : i32
  return %2 : i32
}

// -----
// fires: subtract_negation
func.func @subtract_negation(%a: i32, %b: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.subi %0, %b : i32
  %2 = arith.subi %a, %1 : i32
  return %2 : i32
}

// -----
// never-fires: subtract_negation
func.func @negation_first(%a: i32, %b: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.subi %0, %b : i32
  %2 = arith.subi %1, %a : i32
  return %2 : i32
}

// -----
// fires: negate_difference
func.func @negate_difference(%a: i32, %b: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.subi %a, %b : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}

// -----
// never-fires: negate_difference
func.func @negated_sum(%a: i32, %b: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.addi %a, %b : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}

// -----
// fires: cancel_added_term
func.func @cancel_added_term(%a: i32, %b: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.subi %0, %a : i32
  return %1 : i32
}

// -----
// never-fires: cancel_added_term
func.func @another_term(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.subi %0, %c : i32
  return %1 : i32
}

// -----
// fires: cancel_subtracted_term
func.func @cancel_subtracted_term(%a: i32, %b: i32) -> i32 {
  %0 = arith.subi %a, %b : i32
  %1 = arith.addi %b, %0 : i32
  return %1 : i32
}

// -----
// never-fires: cancel_subtracted_term
func.func @minuend_again(%a: i32, %b: i32) -> i32 {
  %0 = arith.subi %a, %b : i32
  %1 = arith.addi %0, %a : i32
  return %1 : i32
}

// -----
// fires: cancel_minuend
func.func @cancel_minuend(%a: i32, %b: i32) -> i32 {
  %0 = arith.subi %a, %b : i32
  %1 = arith.subi %a, %0 : i32
  return %1 : i32
}

// -----
// never-fires: cancel_minuend
func.func @subtrahend_again(%a: i32, %b: i32) -> i32 {
  %0 = arith.subi %a, %b : i32
  %1 = arith.subi %b, %0 : i32
  return %1 : i32
}

// -----
// fires: cancel_into_negation
func.func @cancel_into_negation(%a: i32, %b: i32) -> i32 {
  %0 = arith.addi %b, %a : i32
  %1 = arith.subi %a, %0 : i32
  return %1 : i32
}

// -----
// never-fires: cancel_into_negation
func.func @from_another(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = arith.addi %b, %a : i32
  %1 = arith.subi %c, %0 : i32
  return %1 : i32
}

// -----
// fires: cancel_late_into_negation
func.func @cancel_late_into_negation(%a: i32, %b: i32) -> i32 {
  %0 = arith.subi %a, %b : i32
  %1 = arith.subi %0, %a : i32
  return %1 : i32
}

// -----
// never-fires: cancel_late_into_negation
func.func @taken_twice(%a: i32, %b: i32) -> i32 {
  %0 = arith.subi %a, %b : i32
  %1 = arith.subi %0, %b : i32
  return %1 : i32
}

// -----
// fires: cancel_distant_added_term
func.func @cancel_distant_added_term(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.subi %0, %c : i32
  %2 = arith.subi %1, %b : i32
  return %2 : i32
}

// -----
// never-fires: cancel_distant_added_term
func.func @sum_subtracted(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.subi %c, %0 : i32
  %2 = arith.subi %1, %b : i32
  return %2 : i32
}

// -----
// fires: cancel_distant_subtracted_term
func.func @cancel_distant_subtracted_term(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = arith.subi %a, %b : i32
  %1 = arith.addi %0, %c : i32
  %2 = arith.addi %1, %b : i32
  return %2 : i32
}

// -----
// never-fires: cancel_distant_subtracted_term
func.func @difference_subtracted(%a: i32, %b: i32, %c: i32) -> i32 {
  %0 = arith.subi %a, %b : i32
  %1 = arith.subi %c, %0 : i32
  %2 = arith.addi %1, %b : i32
  return %2 : i32
}

// -----
// fires: cancel_one_of_four
func.func @cancel_one_of_four(%a: i32, %b: i32, %c: i32, %d: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %0, %c : i32
  %2 = arith.addi %1, %d : i32
  %3 = arith.subi %2, %a : i32
  return %3 : i32
}

// -----
// never-fires: cancel_one_of_four
func.func @none_of_four(%a: i32, %b: i32, %c: i32, %d: i32, %e: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %0, %c : i32
  %2 = arith.addi %1, %d : i32
  %3 = arith.subi %2, %e : i32
  return %3 : i32
}

// -----
// fires: cancel_common_term
func.func @cancel_common_term(%a: i32, %b: i32, %k: i32) -> i32 {
  %0 = arith.addi %k, %a : i32
  %1 = arith.addi %b, %k : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}

// -----
// never-fires: cancel_common_term
func.func @opposite_signs(%a: i32, %b: i32, %k: i32) -> i32 {
  %0 = arith.addi %a, %k : i32
  %1 = arith.subi %b, %k : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}

// -----
// fires: cancel_opposite_terms
func.func @cancel_opposite_terms(%a: i32, %b: i32, %k: i32) -> i32 {
  %0 = arith.addi %a, %k : i32
  %1 = arith.subi %b, %k : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}

// -----
// never-fires: cancel_opposite_terms
func.func @same_signs(%a: i32, %b: i32, %k: i32) -> i32 {
  %0 = arith.addi %a, %k : i32
  %1 = arith.subi %k, %b : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}

// -----
// fires: cancel_middle_term
func.func @cancel_middle_term(%a: i32, %b: i32, %k: i32) -> i32 {
  %0 = arith.subi %a, %k : i32
  %1 = arith.subi %k, %b : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}

// -----
// never-fires: cancel_middle_term
func.func @both_subtract(%a: i32, %b: i32, %k: i32) -> i32 {
  %0 = arith.subi %a, %k : i32
  %1 = arith.subi %b, %k : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}

// -----
// fires: cancel_common_minuend
func.func @cancel_common_minuend(%a: i32, %b: i32, %k: i32) -> i32 {
  %0 = arith.subi %k, %a : i32
  %1 = arith.subi %k, %b : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}

// -----
// never-fires: cancel_common_minuend
func.func @distances_added(%a: i32, %b: i32, %k: i32) -> i32 {
  %0 = arith.subi %k, %a : i32
  %1 = arith.subi %k, %b : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}
