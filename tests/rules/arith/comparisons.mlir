// fires: compare_self
func.func @compare_self(%x: i32) -> (i1, i1) {
  %0 = arith.cmpi sle, %x, %x : i32
  %1 = arith.cmpi ult, %x, %x : i32
  return %0, %1 : i1, i1
}

// -----
// never-fires: compare_self
func.func @two_values(%x: i32, %y: i32) -> i1 {
  %0 = arith.cmpi sle, %x, %y : i32
  return %0 : i1
}

// -----
// fires: swap_compared_constant
func.func @swap_compared_constant(%x: i32) -> i1 {
  %0 = arith.constant 0 : i32
  %1 = arith.cmpi ugt, %0, %x : i32
  return %1 : i1
}

// -----
// never-fires: swap_compared_constant
func.func @constant_second(%x: i32) -> i1 {
  %0 = arith.constant 3 : i32
  %1 = arith.cmpi slt, %x, %0 : i32
  return %1 : i1
}

// -----
// fires: mirror_comparison
func.func @mirror_comparison(%a: i32, %b: i32) -> (i1, i1) {
  %0 = arith.cmpi slt, %a, %b : i32
  %1 = arith.cmpi sgt, %b, %a : i32
  return %0, %1 : i1, i1
}

// -----
// never-fires: mirror_comparison
func.func @not_the_mirror(%a: i32, %b: i32) -> (i1, i1) {
  %0 = arith.cmpi slt, %a, %b : i32
  %1 = arith.cmpi sge, %b, %a : i32
  return %0, %1 : i1, i1
}

// -----
// fires: compare_with_end
func.func @compare_with_end(%x: i8) -> (i1, i1) {
  %0 = arith.constant 127 : i8
  %1 = arith.cmpi sle, %x, %0 : i8
  %2 = arith.constant 0 : i8
  %3 = arith.cmpi ult, %x, %2 : i8
  return %1, %3 : i1, i1
}

// -----
// never-fires: compare_with_end
func.func @excludes_the_end(%x: i8) -> i1 {
  %0 = arith.constant 127 : i8
  %1 = arith.cmpi slt, %x, %0 : i8
  return %1 : i1
}

// -----
// fires: drop_boolean_comparison
func.func @drop_boolean_comparison(%p: i1) -> (i1, i1) {
  %0 = arith.constant false
  %1 = arith.cmpi ne, %p, %0 : i1
  %2 = arith.cmpi slt, %p, %0 : i1
  return %1, %2 : i1, i1
}

// -----
// never-fires: drop_boolean_comparison
func.func @complement(%p: i1) -> i1 {
  %0 = arith.constant false
  %1 = arith.cmpi eq, %p, %0 : i1
  return %1 : i1
}

// -----
// fires: narrow_comparison
func.func @narrow_comparison(%a: i8, %b: i8) -> i1 {
  %0 = arith.extui %a : i8 to i32
  %1 = arith.extui %b : i8 to i32
  %2 = arith.cmpi slt, %0, %1 : i32
  return %2 : i1
}

// -----
// never-fires: narrow_comparison
func.func @mixed_extensions(%a: i8, %b: i8) -> i1 {
  %0 = arith.extui %a : i8 to i32
  %1 = arith.extsi %b : i8 to i32
  %2 = arith.cmpi eq, %0, %1 : i32
  return %2 : i1
}

// -----
// fires: narrow_comparison_with_constant
func.func @narrow_comparison_with_constant(%x: i8) -> i1 {
  %0 = arith.extui %x : i8 to i32
  %1 = arith.constant 200 : i32
  %2 = arith.cmpi slt, %0, %1 : i32
  return %2 : i1
}

// -----
// never-fires: narrow_comparison_with_constant
func.func @does_not_fit(%x: i8) -> i1 {
  %0 = arith.extsi %x : i8 to i32
  %1 = arith.constant 200 : i32
  %2 = arith.cmpi ult, %0, %1 : i32
  return %2 : i1
}

// -----
// fires: compare_out_of_reach
func.func @compare_out_of_reach(%x: i8) -> i1 {
  %0 = arith.extsi %x : i8 to i32
  %1 = arith.constant 200 : i32
  %2 = arith.cmpi slt, %0, %1 : i32
  return %2 : i1
}

// -----
// never-fires: compare_out_of_reach
func.func @between_the_halves(%x: i8) -> i1 {
  %0 = arith.extsi %x : i8 to i32
  %1 = arith.constant 200 : i32
  %2 = arith.cmpi ugt, %0, %1 : i32
  return %2 : i1
}

// -----
// fires: solve_equation
func.func @solve_equation(%x: i32) -> i1 {
  %0 = arith.constant 3 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.constant 10 : i32
  %3 = arith.cmpi eq, %1, %2 : i32
  return %3 : i1
}

// -----
// never-fires: solve_equation
func.func @order_may_wrap(%x: i32) -> i1 {
  %0 = arith.constant 3 : i32
  %1 = arith.addi %x, %0 : i32
  %2 = arith.constant 10 : i32
  %3 = arith.cmpi slt, %1, %2 : i32
  return %3 : i1
}

// -----
// fires: compare_difference
func.func @compare_difference(%a: i32, %b: i32) -> i1 {
  %0 = arith.subi %a, %b : i32
  %1 = arith.constant 0 : i32
  %2 = arith.cmpi ne, %0, %1 : i32
  return %2 : i1
}

// -----
// never-fires: compare_difference
func.func @sign_of_difference(%a: i32, %b: i32) -> i1 {
  %0 = arith.subi %a, %b : i32
  %1 = arith.constant 0 : i32
  %2 = arith.cmpi slt, %0, %1 : i32
  return %2 : i1
}

// -----
// fires: invert_comparison
func.func @invert_comparison(%a: i32, %b: i32) -> i1 {
  %0 = arith.cmpi ule, %a, %b : i32
  %1 = arith.constant true
  %2 = arith.xori %0, %1 : i1
  return %2 : i1
}

// -----
// never-fires: invert_comparison
func.func @variable_flip(%a: i32, %b: i32, %p: i1) -> i1 {
  %0 = arith.cmpi ule, %a, %b : i32
  %1 = arith.xori %0, %p : i1
  return %1 : i1
}

// -----
// fires: swap_compared_float_constant
func.func @swap_compared_float_constant(%x: f32) -> i1 {
  %0 = arith.constant 0x7FC00000 : f32
  %1 = arith.cmpf olt, %0, %x : f32
  return %1 : i1
}

// -----
// never-fires: swap_compared_float_constant
func.func @float_constant_second(%x: f32) -> i1 {
  %0 = arith.constant 1.0 : f32
  %1 = arith.cmpf olt, %x, %0 : f32
  return %1 : i1
}

// -----
// fires: resolve_trivial_predicate
func.func @resolve_trivial_predicate(%a: f32, %b: f32) -> i1 {
  %0 = arith.cmpf true, %a, %b : f32
  return %0 : i1
}

// -----
// never-fires: resolve_trivial_predicate
func.func @ordered(%a: f32, %b: f32) -> i1 {
  %0 = arith.cmpf ord, %a, %b : f32
  return %0 : i1
}

// -----
// fires: compare_float_self
func.func @compare_float_self(%x: f32) -> (i1, i1) {
  %0 = arith.cmpf ueq, %x, %x : f32
  %1 = arith.cmpf olt, %x, %x : f32
  return %0, %1 : i1, i1
}

// -----
// never-fires: compare_float_self
func.func @tests_for_nan(%x: f32) -> (i1, i1) {
  %0 = arith.cmpf oeq, %x, %x : f32
  %1 = arith.cmpf une, %x, %x : f32
  return %0, %1 : i1, i1
}

// -----
// fires: compare_with_nan
func.func @compare_with_nan(%x: f32) -> (i1, i1) {
  %0 = arith.constant 0x7FC00000 : f32
  %1 = arith.cmpf ugt, %x, %0 : f32
  %2 = arith.cmpf one, %x, %0 : f32
  return %1, %2 : i1, i1
}

// -----
// never-fires: compare_with_nan
func.func @infinity(%x: f32) -> i1 {
  %0 = arith.constant 0x7F800000 : f32
  %1 = arith.cmpf olt, %x, %0 : f32
  return %1 : i1
}

// -----
// fires: invert_float_comparison
func.func @invert_float_comparison(%a: f32, %b: f32) -> i1 {
  %0 = arith.cmpf olt, %a, %b : f32
  %1 = arith.constant true
  %2 = arith.xori %0, %1 : i1
  return %2 : i1
}

// -----
// never-fires: invert_float_comparison
func.func @variable_float_flip(%a: f32, %b: f32, %p: i1) -> i1 {
  %0 = arith.cmpf olt, %a, %b : f32
  %1 = arith.xori %0, %p : i1
  return %1 : i1
}

// -----
// fires: narrow_float_comparison
func.func @narrow_float_comparison(%a: f16, %b: f16) -> i1 {
  %0 = arith.extf %a : f16 to f32
  %1 = arith.extf %b : f16 to f32
  %2 = arith.cmpf olt, %0, %1 : f32
  return %2 : i1
}

// -----
// never-fires: narrow_float_comparison
func.func @different_formats(%a: f16, %b: bf16) -> i1 {
  %0 = arith.extf %a : f16 to f32
  %1 = arith.extf %b : bf16 to f32
  %2 = arith.cmpf olt, %0, %1 : f32
  return %2 : i1
}

// -----
// 2^100 and 2^101 both become infinite.
// never-fires: narrow_float_comparison
func.func @extension_that_overflows(%a: f8E8M0FNU, %b: f8E8M0FNU) -> i1 {
  %0 = arith.extf %a : f8E8M0FNU to f16
  %1 = arith.extf %b : f8E8M0FNU to f16
  %2 = arith.cmpf olt, %0, %1 : f16
  return %2 : i1
}

// -----
// fires: compare_conversion_out_of_reach
func.func @compare_conversion_out_of_reach(%x: i8) -> (i1, i1) {
  %0 = arith.sitofp %x : i8 to f32
  %1 = arith.constant 200.0 : f32
  %2 = arith.cmpf olt, %0, %1 : f32
  %3 = arith.constant 2.5 : f32
  %4 = arith.cmpf oeq, %0, %3 : f32
  return %2, %4 : i1, i1
}

// -----
// never-fires: compare_conversion_out_of_reach
func.func @rounds_up_to_it(%x: i32) -> i1 {
  %0 = arith.sitofp %x : i32 to f32
  %1 = arith.constant 2147483648.0 : f32
  %2 = arith.cmpf olt, %0, %1 : f32
  return %2 : i1
}

// -----
// fires: compare_before_conversion
func.func @compare_before_conversion(%x: i32) -> (i1, i1) {
  %0 = arith.sitofp %x : i32 to f32
  %1 = arith.constant -2.5 : f32
  %2 = arith.cmpf olt, %0, %1 : f32
  %3 = arith.uitofp %x : i32 to f32
  %4 = arith.constant 2.5 : f32
  %5 = arith.cmpf ugt, %3, %4 : f32
  return %2, %5 : i1, i1
}

// -----
// never-fires: compare_before_conversion
func.func @several_round_to_it(%x: i32) -> i1 {
  %0 = arith.sitofp %x : i32 to f32
  %1 = arith.constant 16777216.0 : f32
  %2 = arith.cmpf oeq, %0, %1 : f32
  return %2 : i1
}
