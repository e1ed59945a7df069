// Each division rounds its own way.
func.func @signed_division() -> (i8, i8, i8, i8, i8) {
  %0 = arith.constant -7 : i8
  %1 = arith.constant 2 : i8
  %2 = arith.divsi %0, %1 : i8
  %3 = arith.ceildivsi %0, %1 : i8
  %4 = arith.floordivsi %0, %1 : i8
  %5 = arith.remsi %0, %1 : i8
  %6 = arith.constant -128 : i8
  %7 = arith.constant 5 : i8
  %8 = arith.ceildivsi %6, %7 : i8
  return %2, %3, %4, %5, %8 : i8, i8, i8, i8, i8
}

// -----
// -7 is 249.
func.func @unsigned_division() -> (i8, i8, i8) {
  %0 = arith.constant -7 : i8
  %1 = arith.constant 2 : i8
  %2 = arith.divui %0, %1 : i8
  %3 = arith.ceildivui %0, %1 : i8
  %4 = arith.remui %0, %1 : i8
  return %2, %3, %4 : i8, i8, i8
}

// -----
// What has no answer is not folded.
func.func @undefined() -> (i8, i8, i8, i8) {
  %0 = arith.constant -128 : i8
  %1 = arith.constant -1 : i8
  %2 = arith.divsi %0, %1 : i8
  %3 = arith.constant 1 : i8
  %4 = arith.constant 0 : i8
  %5 = arith.remui %3, %4 : i8
  %6 = arith.constant 8 : i8
  %7 = arith.shli %3, %6 : i8
  %8 = arith.constant -1.0 : f32
  %9 = arith.fptoui %8 : f32 to i8
  return %2, %5, %7, %9 : i8, i8, i8, i8
}

// -----
// 200 * 200 is 0x9C40, and -56 * -56 is 0x0C40.
func.func @high_halves() -> (i8, i8, i1) {
  %0 = arith.constant -56 : i8
  %1:2 = arith.mului_extended %0, %0 : i8
  %2:2 = arith.mulsi_extended %0, %0 : i8
  %3:2 = arith.addui_extended %0, %0 : i8, i1
  return %1#1, %2#1, %3#1 : i8, i8, i1
}

// -----
// As a signed number, true is -1.
func.func @booleans() -> (i1, i1, i8, f32) {
  %0 = arith.constant true
  %1 = arith.constant false
  %2 = arith.cmpi slt, %0, %1 : i1
  %3 = arith.maxsi %0, %1 : i1
  %4 = arith.extsi %0 : i1 to i8
  %5 = arith.sitofp %0 : i1 to f32
  return %2, %3, %4, %5 : i1, i1, i8, f32
}

// -----
// Integers have up to 128 bits.
func.func @wide() -> (i128, i128) {
  %0 = arith.constant 1 : i128
  %1 = arith.constant 100 : i128
  %2 = arith.shli %0, %1 : i128
  %3 = arith.constant -1 : i128
  %4 = arith.constant 127 : i128
  %5 = arith.shrui %3, %4 : i128
  return %2, %5 : i128, i128
}

// -----
// The extrema differ on NaN, and order the zeros.
func.func @nan_and_zeros() -> (f32, f32, f32, i1) {
  %0 = arith.constant 1.0 : f32
  %1 = arith.constant 0x7FC00000 : f32
  %2 = arith.maximumf %0, %1 : f32
  %3 = arith.maxnumf %0, %1 : f32
  %4 = arith.constant 0.0 : f32
  %5 = arith.constant -0.0 : f32
  %6 = arith.minimumf %4, %5 : f32
  %7 = arith.cmpf ult, %1, %0 : f32
  return %2, %3, %6, %7 : f32, f32, f32, i1
}

// -----
// Only the usual mode is folded where bits are lost.
func.func @rounding_modes() -> (f16, f16, f16) {
  %0 = arith.constant 0.1 : f32
  %1 = arith.truncf %0 : f32 to f16
  %2 = arith.truncf %0 downward : f32 to f16
  %3 = arith.constant 0.5 : f32
  %4 = arith.truncf %3 downward : f32 to f16
  return %1, %2, %4 : f16, f16, f16
}

// -----
// Casts of these types fold if nothing is lost.
func.func @rare_floats() -> (f128, f4E2M1FN, f4E2M1FN) {
  %0 = arith.constant 1.5 : f80
  %1 = arith.extf %0 : f80 to f128
  %2 = arith.constant 1.5 : f32
  %3 = arith.truncf %2 : f32 to f4E2M1FN
  %4 = arith.constant 2.5 : f32
  %5 = arith.truncf %4 : f32 to f4E2M1FN
  return %1, %3, %5 : f128, f4E2M1FN, f4E2M1FN
}
