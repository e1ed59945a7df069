#map = affine_map<(d0, d1)[s0] -> (d0 * 4 + s0, d1)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>
module @outer attributes {a.flag, a.name = "caf\C3\A9 \22x\22\\\0A"} {
  func.func private @types(i1, si7, ui128, index, none, bf16, tf32, f80, f128, f8E4M3FN, f4E2M1FN, complex<f32>, tuple<>, tuple<i1, tuple<f32>>, (i32) -> ((i1) -> ()))
  func.func private @shapes(tensor<f32>, tensor<*xf32>, tensor<0x4x?xi8, "encoded">, vector<2x[4]xf16>, memref<?x4xf32, #map, 3>, memref<4xf32, strided<[?], offset: 2>>, memref<*xi8, 1>)
  func.func private @quantized(tensor<2x!quant.uniform<i8<-127:127>:f32:0, {1.000000e-01:3,2.500000e-01}>>, !quant.uniform<u8:f32, 0.0039215688589999999:128>, !quant.any<i8:f32>, !other.thing<"a>", [1]>)
  func.func @annotated(%arg0: i32 {a.x}, %arg1: f32) -> (i32 {a.y = 1 : i64}, f32) attributes {no_inline} {
    %f = constant @annotated : (i32, f32) -> (i32, f32)
    %0:2 = call_indirect %f(%arg0, %arg1) : (i32, f32) -> (i32, f32)
    %1:2 = call @annotated(%0#0, %0#1) {a.hot} : (i32, f32) -> (i32, f32)
    %2 = builtin.unrealized_conversion_cast %1#0, %1#1 : i32, f32 to i32
    %3 = builtin.unrealized_conversion_cast to f32
    return %2, %3 : i32, f32
  }
  "a.scalars"() {a = -1 : i8, b = 255 : ui8, c = -170141183460469231731687303715884105728 : i128, d = [1, 2.000000e+00, 3 : index, true, unit], e = @outer::@"a b", f = #set, g = #other.thing<{x}> : i32, h = "typed" : i8, "i j" = {k}} : () -> ()
  "a.floats"() {a = [1.000000e-01 : f32, 0.333333343 : f32, 0x4996B438 : f32, -0.000000e+00 : f32, 0x7FC00001 : f32, 0xFF800000 : f32, 1.401300e-45 : f32], b = [1.000000e-01, 1.000000e+300, 0.33333333333333331, 0x7FF0000000000000 : f64], c = [9.997550e-02 : f16, 1.000980e-01 : bf16, 3.000490e-01 : tf32, 3.125000e-01 : f8E5M2FNUZ, 0x7F : f8E4M3FN, 4.000000e+00 : f4E2M1FN, 5.000000e-01 : f8E8M0FNU]} : () -> ()
  "a.dense"() {a = dense<[[1, -2], [3, 4]]> : tensor<2x2xi4>, b = dense<1.000000e+00> : tensor<1000000x1000000xf32>, c = dense<> : tensor<0xi1>, d = dense<[(1.000000e+00,2.000000e+00), (3.000000e+00,4.000000e+00)]> : tensor<2xcomplex<f32>>, e = dense<[true, false, true]> : vector<3xi1>, f = dense<["a", "b"]> : tensor<2x!a.string>, g = array<i64: 7, 7>, h = array<f32>, i = sparse<[[0, 1]], 5> : tensor<2x2xi32>} : () -> ()
  "a.hex"() {a = dense<"0x000102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F202122232425262728292A2B2C2D2E2F303132333435363738393A3B3C3D3E3F404142434445464748494A4B4C4D4E4F505152535455565758595A5B5C5D5E5F6061626364"> : tensor<101xui8>, b = dense_resource<blob> : tensor<2xi8>} : () -> ()
  "a.graph"() <{kept = 1 : i32}> ({
    %0 = "a.use"(%1) : (i32) -> i32
    %1 = "a.use"(%0) : (i32) -> i32
  }, {
  ^bb0:
  }, {
  }) : () -> ()
  module {
    "a.odd"() <"not a dictionary"> : () -> ()
  }
}

{-#
  dialect_resources: {
    builtin: {
      blob: "0x010000000102"
    }
  }
#-}
