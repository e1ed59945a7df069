// fires: spread_poison
func.func @spread_poison() -> i64 {
  %0 = ub.poison : i32
  %1 = arith.extsi %0 : i32 to i64
  return %1 : i64
}

// -----
// never-fires: spread_poison
func.func @defined(%x: i32) -> i64 {
  %0 = arith.extsi %x : i32 to i64
  return %0 : i64
}

// -----
// fires: spread_first_poison
func.func @spread_first_poison(%x: i32) -> i32 {
  %0 = ub.poison : i32
  %1 = arith.subi %0, %x : i32
  return %1 : i32
}

// -----
// never-fires: spread_first_poison
func.func @poison_second(%x: i32) -> i32 {
  %0 = ub.poison : i32
  %1 = arith.subi %x, %0 : i32
  return %1 : i32
}

// -----
// fires: spread_second_poison
func.func @spread_second_poison(%x: i32) -> i1 {
  %0 = ub.poison : i32
  %1 = arith.cmpi slt, %x, %0 : i32
  return %1 : i1
}

// -----
// never-fires: spread_second_poison
func.func @poison_first(%x: i32) -> i32 {
  %0 = ub.poison : i32
  %1 = arith.shli %0, %x : i32
  return %1 : i32
}

// -----
// fires: drop_poison_if_true
func.func @drop_poison_if_true(%p: i1, %x: i32) -> i32 {
  %0 = ub.poison : i32
  %1 = arith.select %p, %0, %x : i32
  return %1 : i32
}

// -----
// never-fires: drop_poison_if_true
func.func @defined_choices(%a: i32, %b: i32, %p: i1) -> i32 {
  %0 = arith.select %p, %a, %b : i32
  return %0 : i32
}

// -----
// fires: drop_poison_if_false
func.func @drop_poison_if_false(%p: i1, %x: i32) -> i32 {
  %0 = ub.poison : i32
  %1 = arith.select %p, %x, %0 : i32
  return %1 : i32
}

// -----
// never-fires: drop_poison_if_false
func.func @other_side(%p: i1, %x: i32) -> i32 {
  %0 = ub.poison : i32
  %1 = arith.select %p, %0, %x : i32
  return %1 : i32
}

// -----
// fires: drop_broken_promise
func.func @drop_broken_promise() -> i8 {
  %0 = arith.constant 100 : i8
  %1 = arith.addi %0, %0 overflow<nsw> : i8
  return %1 : i8
}

// -----
// never-fires: drop_broken_promise
func.func @kept_promise() -> i8 {
  %0 = arith.constant 10 : i8
  %1 = arith.constant 100 : i8
  %2 = arith.addi %0, %1 overflow<nsw> : i8
  return %2 : i8
}

// -----
// fires: drop_broken_truncation_promise
func.func @drop_broken_truncation_promise() -> i8 {
  %0 = arith.constant 300 : i32
  %1 = arith.trunci %0 overflow<nsw> : i32 to i8
  return %1 : i8
}

// -----
// never-fires: drop_broken_truncation_promise
func.func @constant_fits() -> i8 {
  %0 = arith.constant 100 : i32
  %1 = arith.trunci %0 overflow<nsw> : i32 to i8
  return %1 : i8
}

// -----
// A sum with a flag may be poison, so it cannot stand for the sum without.
func.func @flagged_twin(%a: i32, %b: i32) -> (i32, i32) {
  %0 = arith.addi %a, %b overflow<nsw> : i32
  %1 = arith.addi %a, %b : i32
  return %0, %1 : i32, i32
}

// -----
// The first result is b + 7 only by dropping a, which may be poison. The second must not be computed that way.
func.func @refined_on_the_way(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.constant 3 : i32
  %1 = arith.addi %a, %0 : i32
  %2 = arith.subi %b, %a : i32
  %3 = arith.constant 4 : i32
  %4 = arith.addi %2, %3 : i32
  %5 = arith.addi %1, %4 : i32
  %6 = arith.constant 7 : i32
  %7 = arith.addi %b, %6 : i32
  return %5, %7, %1, %4 : i32, i32, i32, i32
}

// -----
// Neither zero may be computed from the other's operand.
func.func @zeros_of_two_values(%a: tensor<4096xi32>, %b: tensor<4096xi32>) -> (tensor<4096xi32>, tensor<4096xi32>) {
  %0 = arith.subi %a, %a : tensor<4096xi32>
  %1 = arith.xori %b, %b : tensor<4096xi32>
  return %0, %1 : tensor<4096xi32>, tensor<4096xi32>
}
