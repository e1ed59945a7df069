// fires: drop_float_zero
func.func @drop_float_zero(%x: f32) -> f32 {
  %0 = arith.constant 0.0 : f32
  %1 = arith.addf %x, %0 fastmath<nnan,ninf,nsz> : f32
  return %1 : f32
}

// -----
// never-fires: drop_float_zero
func.func @signed_zeros_count(%x: f32) -> f32 {
  %0 = arith.constant 0.0 : f32
  %1 = arith.addf %x, %0 fastmath<nnan,ninf> : f32
  return %1 : f32
}

// -----
// fires: subtract_from_zero
func.func @subtract_from_zero(%x: f32) -> f32 {
  %0 = arith.constant 0.0 : f32
  %1 = arith.subf %0, %x fastmath<nnan,ninf,nsz> : f32
  return %1 : f32
}

// -----
// never-fires: subtract_from_zero
func.func @from_zero_exactly(%x: f32) -> f32 {
  %0 = arith.constant 0.0 : f32
  %1 = arith.subf %0, %x : f32
  return %1 : f32
}

// -----
// fires: keep_float_zero
func.func @keep_float_zero(%x: f32) -> f32 {
  %0 = arith.constant 0.0 : f32
  %1 = arith.mulf %x, %0 fastmath<fast> : f32
  return %1 : f32
}

// -----
// never-fires: keep_float_zero
func.func @may_be_nan(%x: f32) -> f32 {
  %0 = arith.constant 0.0 : f32
  %1 = arith.mulf %x, %0 fastmath<nsz> : f32
  return %1 : f32
}

// -----
// fires: cancel_float_self
func.func @cancel_float_self(%x: f32) -> f32 {
  %0 = arith.subf %x, %x fastmath<nsz, nnan, ninf> : f32
  return %0 : f32
}

// -----
// never-fires: cancel_float_self
func.func @may_be_infinite(%x: f32) -> f32 {
  %0 = arith.subf %x, %x : f32
  return %0 : f32
}

// -----
// fires: divide_float_self
func.func @divide_float_self(%x: f32) -> f32 {
  %0 = arith.divf %x, %x fastmath<nnan,ninf,nsz> : f32
  return %0 : f32
}

// -----
// never-fires: divide_float_self
func.func @may_be_zero(%x: f32) -> f32 {
  %0 = arith.divf %x, %x : f32
  return %0 : f32
}

// -----
// fires: negate_float_difference
func.func @negate_float_difference(%a: f32, %b: f32) -> f32 {
  %0 = arith.subf %a, %b fastmath<fast> : f32
  %1 = arith.negf %0 fastmath<nnan,ninf,nsz> : f32
  return %1 : f32
}

// -----
// never-fires: negate_float_difference
func.func @zero_changes_sign(%a: f32, %b: f32) -> f32 {
  %0 = arith.subf %a, %b : f32
  %1 = arith.negf %0 : f32
  return %1 : f32
}

// -----
// fires: merge_float_shifts
func.func @merge_float_shifts(%x: f32) -> f32 {
  %0 = arith.constant 1.0 : f32
  %1 = arith.addf %x, %0 fastmath<fast> : f32
  %2 = arith.constant 2.0 : f32
  %3 = arith.addf %1, %2 fastmath<fast> : f32
  %4 = arith.constant 0.5 : f32
  %5 = arith.subf %3, %4 fastmath<reassoc,nnan,ninf,nsz> : f32
  return %5 : f32
}

// -----
// never-fires: merge_float_shifts
func.func @inner_op_is_exact(%x: f32) -> f32 {
  %0 = arith.constant 1.0 : f32
  %1 = arith.addf %x, %0 : f32
  %2 = arith.constant 2.0 : f32
  %3 = arith.addf %1, %2 fastmath<fast> : f32
  return %3 : f32
}

// -----
// never-fires: merge_float_shifts
func.func @rounds_on_purpose(%x: f32) -> f32 {
  %0 = arith.constant 12582912.0 : f32
  %1 = arith.addf %x, %0 fastmath<fast> : f32
  %2 = arith.subf %1, %0 fastmath<nnan,ninf,nsz> : f32
  return %2 : f32
}

// -----
// fires: merge_float_scales
func.func @merge_float_scales(%x: f32) -> f32 {
  %0 = arith.constant 3.0 : f32
  %1 = arith.mulf %x, %0 fastmath<fast> : f32
  %2 = arith.constant 5.0 : f32
  %3 = arith.mulf %1, %2 fastmath<fast> : f32
  return %3 : f32
}

// -----
// never-fires: merge_float_scales
func.func @no_regrouping(%x: f32) -> f32 {
  %0 = arith.constant 3.0 : f32
  %1 = arith.mulf %x, %0 fastmath<nnan,ninf,nsz> : f32
  %2 = arith.constant 5.0 : f32
  %3 = arith.mulf %1, %2 fastmath<nnan,ninf,nsz> : f32
  return %3 : f32
}

// -----
// fires: divide_as_scale
func.func @divide_as_scale(%x: f32) -> f32 {
  %0 = arith.constant 5.0 : f32
  %1 = arith.divf %x, %0 fastmath<fast> : f32
  return %1 : f32
}

// -----
// never-fires: divide_as_scale
func.func @no_reciprocals(%x: f32) -> f32 {
  %0 = arith.constant 5.0 : f32
  %1 = arith.divf %x, %0 fastmath<reassoc,nnan,ninf,nsz> : f32
  return %1 : f32
}

// -----
// fires: cancel_added_float
func.func @cancel_added_float(%a: f32, %b: f32) -> f32 {
  %0 = arith.addf %a, %b fastmath<fast> : f32
  %1 = arith.subf %0, %b fastmath<fast> : f32
  return %1 : f32
}

// -----
// never-fires: cancel_added_float
func.func @sum_rounds(%a: f32, %b: f32) -> f32 {
  %0 = arith.addf %a, %b : f32
  %1 = arith.subf %0, %b : f32
  return %1 : f32
}

// -----
// fires: cancel_subtracted_float
func.func @cancel_subtracted_float(%a: f32, %b: f32) -> f32 {
  %0 = arith.subf %a, %b fastmath<fast> : f32
  %1 = arith.addf %0, %b fastmath<fast> : f32
  return %1 : f32
}

// -----
// never-fires: cancel_subtracted_float
func.func @difference_rounds(%a: f32, %b: f32) -> f32 {
  %0 = arith.subf %a, %b : f32
  %1 = arith.addf %0, %b fastmath<fast> : f32
  return %1 : f32
}

// -----
// fires: cancel_float_factor
func.func @cancel_float_factor(%a: f32, %b: f32) -> f32 {
  %0 = arith.mulf %a, %b fastmath<fast> : f32
  %1 = arith.divf %0, %b fastmath<fast> : f32
  return %1 : f32
}

// -----
// never-fires: cancel_float_factor
func.func @product_rounds(%a: f32, %b: f32) -> f32 {
  %0 = arith.mulf %a, %b : f32
  %1 = arith.divf %0, %b : f32
  return %1 : f32
}

// -----
// fires: factor_float_sum
func.func @factor_float_sum(%a: f32, %b: f32, %k: f32) -> f32 {
  %0 = arith.divf %a, %k fastmath<fast> : f32
  %1 = arith.divf %b, %k fastmath<fast> : f32
  %2 = arith.addf %0, %1 fastmath<fast> : f32
  return %2 : f32
}

// -----
// never-fires: factor_float_sum
func.func @common_dividend(%a: f32, %b: f32, %k: f32) -> f32 {
  %0 = arith.divf %k, %a fastmath<fast> : f32
  %1 = arith.divf %k, %b fastmath<fast> : f32
  %2 = arith.addf %0, %1 fastmath<fast> : f32
  return %2 : f32
}

// -----
// fires: collect_into_float_multiple
func.func @collect_into_float_multiple(%x: f32) -> f32 {
  %0 = arith.constant 3.0 : f32
  %1 = arith.mulf %x, %0 fastmath<fast> : f32
  %2 = arith.addf %x, %1 fastmath<fast> : f32
  return %2 : f32
}

// -----
// never-fires: collect_into_float_multiple
func.func @multiple_rounds(%x: f32) -> f32 {
  %0 = arith.constant 3.0 : f32
  %1 = arith.mulf %x, %0 : f32
  %2 = arith.addf %x, %1 : f32
  return %2 : f32
}

// -----
// fires: cancel_float_truncation
func.func @cancel_float_truncation(%x: f32) -> f32 {
  %0 = arith.truncf %x fastmath<contract> : f32 to f16
  %1 = arith.extf %0 fastmath<contract> : f16 to f32
  return %1 : f32
}

// -----
// never-fires: cancel_float_truncation
func.func @one_flag(%x: f32) -> f32 {
  %0 = arith.truncf %x : f32 to f16
  %1 = arith.extf %0 fastmath<contract> : f16 to f32
  return %1 : f32
}
