module {
  func.func @integers(%arg0: i32, %arg1: vector<2xi32>, %arg2: i1) {
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    %c-1 = arith.constant -1 : index
    %true = arith.constant true
    %cst = arith.constant {a.b} dense<1> : vector<2xi32>
    %0 = arith.addi %arg0, %c1_i32 overflow<nsw, nuw> : i32
    %1 = arith.muli %arg0, %arg0 : i32
    %2 = arith.divsi %arg0, %arg0 exact : i32
    %3 = arith.remui %arg1, %cst {a.b} : vector<2xi32>
    %4 = arith.cmpi ult, %arg1, %3 : vector<2xi32>
    %5 = arith.select %4, %arg1, %3 : vector<2xi1>, vector<2xi32>
    %6 = arith.select %arg2, %arg1, %3 : vector<2xi32>
    %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
    %low, %high = arith.mulsi_extended %arg0, %sum : i32
    %7 = arith.trunci %high overflow<nuw> : i32 to i8
    %8 = arith.index_cast %7 : i8 to index
    %9 = math.ctpop %arg0 : i32
    %10 = math.ipowi %arg0, %arg0 : i32
    %11 = ub.poison : i32
    ub.unreachable
  }
  func.func @floats(%arg0: f32, %arg1: i32, %arg2: f8E8M0FNU) {
    %0 = arith.addf %arg0, %arg0 fastmath<nnan,ninf> : f32
    %1 = arith.negf %arg0 : f32
    %2 = arith.cmpf true, %arg0, %1 fastmath<fast> : f32
    %3 = arith.extf %arg0 fastmath<none> : f32 to f64
    %4 = arith.truncf %3 toward_zero fastmath<contract> : f64 to f16
    %5 = arith.scaling_truncf %arg0, %arg2 upward : f32, f8E8M0FNU to f4E2M1FN
    %6 = arith.scaling_extf %5, %arg2 : f4E2M1FN, f8E8M0FNU to f32
    %7 = math.exp %arg0 fastmath<afn> : f32
    %8 = math.powf %arg0, %arg0 : f32
    %9 = math.isnan %arg0 {fastmath = #arith.fastmath<nsz>} : f32
    %10 = math.fma %arg0, %0, %1 : f32
    %11 = math.clampf %arg0 to [%0, %1] : f32
    %12 = math.fpowi %arg0, %arg1 : f32, i32
    %sin, %cos = math.sincos %arg0 : f32
    return
  }
}
