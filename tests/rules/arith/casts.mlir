// fires: merge_extensions
func.func @merge_extensions(%x: i8) -> i64 {
  %0 = arith.extui %x : i8 to i16
  %1 = arith.extsi %0 : i16 to i64
  return %1 : i64
}

// -----
// never-fires: merge_extensions
func.func @zeros_after_signs(%x: i8) -> i64 {
  %0 = arith.extsi %x : i8 to i16
  %1 = arith.extui %0 : i16 to i64
  return %1 : i64
}

// -----
// fires: merge_truncations
func.func @merge_truncations(%x: i32) -> i8 {
  %0 = arith.trunci %x : i32 to i16
  %1 = arith.trunci %0 : i16 to i8
  return %1 : i8
}

// -----
// never-fires: merge_truncations
func.func @one_truncation(%x: i32) -> i8 {
  %0 = arith.trunci %x : i32 to i8
  return %0 : i8
}

// -----
// fires: truncate_extension
func.func @truncate_extension(%x: i16) -> (i32, i16, i8) {
  %0 = arith.extsi %x : i16 to i64
  %1 = arith.trunci %0 : i64 to i32
  %2 = arith.trunci %0 : i64 to i16
  %3 = arith.extui %x : i16 to i64
  %4 = arith.trunci %3 : i64 to i8
  return %1, %2, %4 : i32, i16, i8
}

// -----
// never-fires: truncate_extension
func.func @extension_last(%x: i32) -> i32 {
  %0 = arith.trunci %x : i32 to i8
  %1 = arith.extsi %0 : i8 to i32
  return %1 : i32
}

// -----
// fires: cancel_truncation
func.func @cancel_truncation(%x: i32) -> i32 {
  %0 = arith.trunci %x overflow<nsw> : i32 to i8
  %1 = arith.extsi %0 : i8 to i32
  return %1 : i32
}

// -----
// never-fires: cancel_truncation
func.func @other_flag(%x: i32) -> i32 {
  %0 = arith.trunci %x overflow<nuw> : i32 to i8
  %1 = arith.extsi %0 : i8 to i32
  return %1 : i32
}

// -----
// fires: round_trip_as_mask
func.func @round_trip_as_mask(%x: i32) -> i32 {
  %0 = arith.trunci %x : i32 to i8
  %1 = arith.extui %0 : i8 to i32
  return %1 : i32
}

// -----
// never-fires: round_trip_as_mask
func.func @to_another_width(%x: i32) -> i64 {
  %0 = arith.trunci %x : i32 to i8
  %1 = arith.extui %0 : i8 to i64
  return %1 : i64
}

// -----
// fires: narrow_logic
func.func @narrow_logic(%a: i8, %b: i8) -> i32 {
  %0 = arith.extsi %a : i8 to i32
  %1 = arith.extsi %b : i8 to i32
  %2 = arith.xori %0, %1 : i32
  return %2 : i32
}

// -----
// never-fires: narrow_logic
func.func @different_widths(%a: i8, %b: i16) -> i32 {
  %0 = arith.extui %a : i8 to i32
  %1 = arith.extui %b : i16 to i32
  %2 = arith.andi %0, %1 : i32
  return %2 : i32
}

// -----
// fires: narrow_arithmetic
func.func @narrow_arithmetic(%a: i8, %b: i8) -> i8 {
  %0 = arith.extsi %a : i8 to i32
  %1 = arith.extui %b : i8 to i32
  %2 = arith.muli %0, %1 : i32
  %3 = arith.trunci %2 : i32 to i8
  return %3 : i8
}

// -----
// never-fires: narrow_arithmetic
func.func @keeps_the_carry(%a: i8, %b: i8) -> i16 {
  %0 = arith.extui %a : i8 to i32
  %1 = arith.extui %b : i8 to i32
  %2 = arith.addi %0, %1 : i32
  %3 = arith.trunci %2 : i32 to i16
  return %3 : i16
}

// -----
// fires: narrow_arithmetic_with_constant
func.func @narrow_arithmetic_with_constant(%x: i8) -> i8 {
  %0 = arith.extui %x : i8 to i32
  %1 = arith.constant 300 : i32
  %2 = arith.addi %0, %1 : i32
  %3 = arith.trunci %2 : i32 to i8
  return %3 : i8
}

// -----
// never-fires: narrow_arithmetic_with_constant
func.func @quotient(%x: i8) -> i8 {
  %0 = arith.extui %x : i8 to i32
  %1 = arith.constant 300 : i32
  %2 = arith.divui %0, %1 : i32
  %3 = arith.trunci %2 : i32 to i8
  return %3 : i8
}

// -----
// fires: recognize_high_half
func.func @recognize_high_half(%a: i16, %b: i16) -> i16 {
  %0 = arith.extui %a : i16 to i32
  %1 = arith.extui %b : i16 to i32
  %2 = arith.muli %0, %1 : i32
  %3 = arith.constant 16 : i32
  %4 = arith.shrsi %2, %3 : i32
  %5 = arith.trunci %4 : i32 to i16
  return %5 : i16
}

// -----
// never-fires: recognize_high_half
func.func @product_cut_short(%a: i16, %b: i16) -> i16 {
  %0 = arith.extui %a : i16 to i24
  %1 = arith.extui %b : i16 to i24
  %2 = arith.muli %0, %1 : i24
  %3 = arith.constant 16 : i24
  %4 = arith.shrui %2, %3 : i24
  %5 = arith.trunci %4 : i24 to i16
  return %5 : i16
}

// -----
// fires: drop_extension_to_index
func.func @drop_extension_to_index(%x: i8) -> (index, index) {
  %0 = arith.extui %x : i8 to i32
  %1 = arith.index_cast %0 : i32 to index
  %2 = arith.extsi %x : i8 to i32
  %3 = arith.index_cast %2 : i32 to index
  return %1, %3 : index, index
}

// -----
// never-fires: drop_extension_to_index
func.func @signs_then_zeros(%x: i8) -> index {
  %0 = arith.extsi %x : i8 to i32
  %1 = arith.index_castui %0 : i32 to index
  return %1 : index
}

// -----
// fires: cancel_index_casts
func.func @cancel_index_casts(%x: i32) -> i32 {
  %0 = arith.index_cast %x : i32 to index
  %1 = arith.index_cast %0 : index to i32
  return %1 : i32
}

// -----
// never-fires: cancel_index_casts
func.func @through_a_narrow_type(%x: index) -> index {
  %0 = arith.index_cast %x : index to i32
  %1 = arith.index_cast %0 : i32 to index
  return %1 : index
}

// -----
// never-fires: cancel_index_casts
func.func @index_may_be_narrow(%x: i64) -> i64 {
  %0 = arith.index_cast %x : i64 to index
  %1 = arith.index_cast %0 : index to i64
  return %1 : i64
}

// -----
// fires: drop_bitcast
func.func @drop_bitcast(%x: i32) -> i32 {
  %0 = arith.bitcast %x : i32 to i32
  return %0 : i32
}

// -----
// never-fires: drop_bitcast
func.func @to_float(%x: i32) -> f32 {
  %0 = arith.bitcast %x : i32 to f32
  return %0 : f32
}

// -----
// fires: merge_bitcasts
func.func @merge_bitcasts(%x: i16) -> bf16 {
  %0 = arith.bitcast %x : i16 to f16
  %1 = arith.bitcast %0 : f16 to bf16
  return %1 : bf16
}

// -----
// never-fires: merge_bitcasts
func.func @one_bitcast(%x: i16) -> f16 {
  %0 = arith.bitcast %x : i16 to f16
  return %0 : f16
}

// -----
// fires: drop_extension_to_float
func.func @drop_extension_to_float(%x: i8) -> f32 {
  %0 = arith.extui %x : i8 to i32
  %1 = arith.sitofp %0 : i32 to f32
  return %1 : f32
}

// -----
// never-fires: drop_extension_to_float
func.func @signs_as_unsigned(%x: i8) -> f32 {
  %0 = arith.extsi %x : i8 to i32
  %1 = arith.uitofp %0 : i32 to f32
  return %1 : f32
}

// -----
// fires: merge_conversions
func.func @merge_conversions(%x: i32) -> f32 {
  %0 = arith.sitofp %x : i32 to f64
  %1 = arith.truncf %0 : f64 to f32
  return %1 : f32
}

// -----
// never-fires: merge_conversions
func.func @rounds_twice(%x: i64) -> f32 {
  %0 = arith.sitofp %x : i64 to f64
  %1 = arith.truncf %0 : f64 to f32
  return %1 : f32
}

// -----
// fires: cancel_conversions
func.func @cancel_conversions(%x: i32) -> i32 {
  %0 = arith.sitofp %x : i32 to f64
  %1 = arith.fptosi %0 : f64 to i32
  return %1 : i32
}

// -----
// never-fires: cancel_conversions
func.func @loses_digits(%x: i32) -> i32 {
  %0 = arith.sitofp %x : i32 to f32
  %1 = arith.fptosi %0 : f32 to i32
  return %1 : i32
}

// -----
// fires: drop_float_extension
func.func @drop_float_extension(%x: f32, %y: f16) -> (f16, f64) {
  %0 = arith.extf %x : f32 to f64
  %1 = arith.truncf %0 : f64 to f16
  %2 = arith.extf %y : f16 to f32
  %3 = arith.extf %2 : f32 to f64
  return %1, %3 : f16, f64
}

// -----
// never-fires: drop_float_extension
func.func @same_width_other_format(%x: f16) -> bf16 {
  %0 = arith.extf %x : f16 to f32
  %1 = arith.truncf %0 : f32 to bf16
  return %1 : bf16
}

// -----
// fires: cancel_float_extension
func.func @cancel_float_extension(%x: f32) -> f32 {
  %0 = arith.extf %x : f32 to f64
  %1 = arith.truncf %0 downward : f64 to f32
  return %1 : f32
}

// -----
// never-fires: cancel_float_extension
func.func @narrower_still(%x: f32) -> f16 {
  %0 = arith.extf %x : f32 to f64
  %1 = arith.truncf %0 downward : f64 to f16
  return %1 : f16
}
