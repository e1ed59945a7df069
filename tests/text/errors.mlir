%0 = toy.add %a, %b : i32
// -----
"a.b"(%missing) : (i32) -> ()
// -----
%0 = "a.b"() : () -> i32
%0 = "a.b"() : () -> i32
// -----
%0 = "a.b"() : () -> i32
"a.c"(%0) : (i64) -> ()
// -----
"a.c"(%0#2) : (i32) -> ()
%0:2 = "a.b"() : () -> (i32, i32)
// -----
%0, %1 = "a.b"() : () -> i32
// -----
"a.b"() : (i32) -> ()
// -----
"a.b"() ({ "a.c"()[^nowhere] : () -> () }) : () -> ()
// -----
"a.b"() ({ ^a: ^a: }) : () -> ()
// -----
"a.b"() ({
// -----
"a.b"() {x = "open} : () -> ()
// -----
"a.b"() {x = "\q"} : () -> ()
// -----
"a.b"() {x = 1, x = 2} : () -> ()
// -----
"a.b"() {x = é} : () -> ()
// -----
"a.b"() {x = 256 : i8} : () -> ()
// -----
"a.b"() {x = -1 : ui8} : () -> ()
// -----
"a.b"() {x = 1 : f32} : () -> ()
// -----
"a.b"() {x = 1.5 : i32} : () -> ()
// -----
"a.b"() {x = 0x1FFFF : f16} : () -> ()
// -----
"a.b"() {x = 1 : i1000000} : () -> ()
// -----
"a.b"() {x = #missing} : () -> ()
// -----
"a.b"() {x = #a.b<(>} : () -> ()
// -----
"a.b"() {x = dense<[[1], [2, 3]]> : tensor<2x1xi8>} : () -> ()
// -----
"a.b"() {x = dense<1> : tensor<?xi8>} : () -> ()
// -----
"a.b"() {x = dense<"0x010203"> : tensor<2xi8>} : () -> ()
// -----
"a.b"() {x = dense<"0x1"> : tensor<2xi8>} : () -> ()
// -----
"a.b"() {x = affine_map<(i) -> (j)>} : () -> ()
// -----
"a.b"() : () -> tensor<4f32>
// -----
"a.b"() : () -> () loc(#later)
// -----
func.func @f(%a: i32) {
  %0 = arith.cmpi less, %a, %a : i32
}
// -----
func.func @f(%a: i32) {
  return %a, %a : i32
}
// -----
func.func @f(%a: i32) {
  %0 = stablehlo.complex %a, %a : i32
}
// -----
func.func @f() {
  %0 = arith.addi %1, %1 : i32
  %1 = arith.constant 1 : i32
  return
}
// -----
func.func @f(%c: i1) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  %0 = arith.constant 1 : i32
  cf.br ^b
^b:
  return %0 : i32
}
// -----
"a.use"(%0) : (i32) -> ()
"a.b"() ({ %0 = arith.constant 1 : i32 }) : () -> ()
// -----
%0 = arith.constant 1 : i32
func.func @f() -> i32 { return %0 : i32 }
// -----
func.func @f(%c: i1) {
  cf.cond_br %c, ^a(%c : i1), ^b
^a:
  return
^b(%d: i1):
  return
}
// -----
func.func @f() {
^entry:
  cf.br ^entry
}
// -----
func.func @f(%a: f32) -> i32 { return %a : f32 }
// -----
func.func @f() { %0 = arith.constant 1 : i32 }
// -----
func.func private @f()
func.func private @f()
// -----
func.func @f() {
  call @missing() : () -> ()
  return
}
// -----
func.func @f(%a: i32) {
  call @f() : () -> ()
  return
}
// -----
"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({ "func.return"() : () -> () }) : () -> ()
// -----
func.func @f(%x: tensor<4xf32>) { %0 = "tfl.relu"(%x) : (tensor<4xf32>) -> tensor<4xf32> }
