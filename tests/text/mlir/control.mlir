module {
  func.func @branches(%arg0: i1, %arg1: i32) -> i32 {
    cf.assert %arg0, "holds"
    cf.cond_br %arg0 weights([3, 1]), ^bb3(%arg1 : i32), ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb2
    cf.switch %arg1 : i32, [
      default: ^bb3(%arg1 : i32),
      4: ^bb2,
      5: ^bb3(%arg1 : i32)
    ]
  ^bb2:  // pred: ^bb1
    cf.switch %arg1 : i32, [
      default: ^bb1]
  ^bb3(%0: i32):  // 4 preds: ^bb0, ^bb1, ^bb1, ^bb4
    return %0 : i32
  ^bb4:  // no predecessors
    cf.br ^bb3(%arg1 : i32)
  }
  func.func private @f()
  func.func @regions(%arg0: i1, %arg1: index, %arg2: i32, %arg3: f32, %arg4: tensor<8xf32>) {
    scf.for %arg5 = %arg1 to %arg1 step %arg1 {
      func.call @f() : () -> ()
    } {a.b}
    %0 = scf.for unsigned %arg5 = %arg2 to %arg2 step %arg2 iter_args(%arg6 = %arg3) -> (f32)  : i32 {
      scf.yield %arg6 : f32
    }
    scf.if %arg0 {
    }
    scf.if %arg0 {
    } else {
    }
    %1 = scf.if %arg0 -> (f32) {
      scf.yield %arg3 : f32
    } else {
      scf.yield %0 : f32
    }
    %2 = scf.while (%arg5 = %arg3) : (f32) -> i32 {
      scf.condition(%arg0) %arg2 : i32
    } do {
    ^bb0(%arg5: i32):
      scf.yield %arg3 : f32
    } attributes {a.b}
    scf.while : () -> () {
      scf.condition(%arg0)
    } do {
      scf.yield
    }
    %3 = scf.execute_region -> i32 no_inline {
      cf.br ^bb1
    ^bb1:  // pred: ^bb0
      scf.yield %arg2 : i32
    }
    %4 = scf.index_switch %arg1 -> i32 
    case 2 {
      scf.yield %arg2 : i32
    }
    default {
      scf.yield %3 : i32
    }
    scf.index_switch %arg1 
    case 2 {
      scf.yield
    }
    case -1 {
      scf.yield
    }
    default {
    }
    scf.parallel (%arg5, %arg6) = (%arg1, %arg1) to (%arg1, %arg1) step (%arg1, %arg1) {
      scf.reduce 
    }
    %5 = scf.parallel (%arg5) = (%arg1) to (%arg1) step (%arg1) init (%arg3) -> f32 {
      scf.reduce(%arg3 : f32) {
      ^bb0(%arg6: f32, %arg7: f32):
        scf.reduce.return %arg6 : f32
      }
    }
    scf.forall (%arg5, %arg6) = (1, %arg1) to (%arg1, 8) step (2, 1) {
    }
    %6 = scf.forall (%arg5) in (%arg1) shared_outs(%arg6 = %arg4) -> (tensor<8xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg4 into %arg6[%arg5] [8] [1] : tensor<8xf32> into tensor<8xf32>
      }
    } {mapping = [#gpu.thread<x>]}
    return
  }
}
