// A half goes away from zero, or to the even number.
func.func @roundings() -> (f32, f32, f32, f32) {
  %0 = arith.constant 2.5 : f32
  %1 = math.round %0 : f32
  %2 = math.roundeven %0 : f32
  %3 = arith.constant -1.5 : f32
  %4 = math.ceil %3 : f32
  %5 = math.trunc %3 : f32
  return %1, %2, %4, %5 : f32, f32, f32, f32
}

// -----
// Constants fold.
func.func @functions() -> (f32, f32, f32, f32, f32, f32) {
  %0 = arith.constant 2.25 : f32
  %1 = math.sqrt %0 : f32
  %2 = arith.constant 16.0 : f32
  %3 = math.rsqrt %2 : f32
  %4 = arith.constant 3.0 : f32
  %5 = math.exp2 %4 : f32
  %6 = arith.constant 2.0 : f32
  %7 = arith.constant 4.0 : f32
  %8 = math.fma %6, %4, %7 : f32
  %9 = arith.constant -2.0 : f32
  %10 = arith.constant 3 : i32
  %11 = math.fpowi %9, %10 : f32, i32
  %12 = arith.constant 5.0 : f32
  %13 = arith.constant -0.0 : f32
  %14 = math.copysign %12, %13 : f32
  return %1, %3, %5, %8, %11, %14 : f32, f32, f32, f32, f32, f32
}

// -----
// The least normal f16 is 2^-14.
func.func @classes() -> (i1, i1, i1, i1) {
  %0 = arith.constant 6.103515625e-05 : f16
  %1 = math.isnormal %0 : f16
  %2 = arith.constant 3.0517578125e-05 : f16
  %3 = math.isnormal %2 : f16
  %4 = arith.constant 0x7F800000 : f32
  %5 = math.isinf %4 : f32
  %6 = arith.constant 0x7FC00000 : f32
  %7 = math.isfinite %6 : f32
  return %1, %3, %5, %7 : i1, i1, i1, i1
}

// -----
// 12 is 0b00001100.
func.func @bits() -> (i8, i8, i8, i8) {
  %0 = arith.constant 12 : i8
  %1 = math.ctlz %0 : i8
  %2 = math.cttz %0 : i8
  %3 = arith.constant -1 : i8
  %4 = math.ctpop %3 : i8
  %5 = arith.constant -128 : i8
  %6 = math.absi %5 : i8
  return %1, %2, %4, %6 : i8, i8, i8, i8
}

// -----
// A negative power of zero is undefined.
func.func @integer_powers() -> (i32, i32, i32, i32) {
  %0 = arith.constant 3 : i32
  %1 = arith.constant 4 : i32
  %2 = math.ipowi %0, %1 : i32
  %3 = arith.constant 2 : i32
  %4 = arith.constant -1 : i32
  %5 = math.ipowi %3, %4 : i32
  %6 = arith.constant -3 : i32
  %7 = math.ipowi %4, %6 : i32
  %8 = arith.constant 0 : i32
  %9 = math.ipowi %8, %4 : i32
  return %2, %5, %7, %9 : i32, i32, i32, i32
}

// -----
// A power is multiplied out at run time, so it folds only where no order of the products would give other bits.
func.func @rounded_powers() -> (f32, f32, f32, f32, f32, f32) {
  %near_one = arith.constant 1.01 : f32
  %three = arith.constant 3.0 : f32
  %half = arith.constant 0.5 : f32
  %hundred = arith.constant 100 : i32
  %ten = arith.constant 10 : i32
  %two = arith.constant 2 : i32
  %minus_three = arith.constant -3 : i32
  %0 = math.fpowi %near_one, %hundred : f32, i32
  %1 = math.fpowi %three, %hundred : f32, i32
  %2 = math.fpowi %three, %minus_three : f32, i32
  %3 = math.fpowi %three, %ten : f32, i32
  %4 = math.fpowi %half, %minus_three : f32, i32
  %5 = math.fpowi %near_one, %two : f32, i32
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, f32, f32
}
