module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} attributes {a.b} filter_result_type = i32 in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match interface{LoopLikeInterface} filter_operand_types = [index] in %arg0 : (!transform.any_op) -> !transform.any_op
    %2:2 = transform.split_handle %0 {overflow_result = 1 : i64} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %3 = transform.merge_handles deduplicate %2#0, %2#1 : !transform.any_op
    %4 = transform.get_parent_op %1 {nth_parent = 2 : i64} : (!transform.any_op) -> !transform.any_op
    %5 = transform.get_result %1[0, -1] : (!transform.any_op) -> !transform.any_value
    %6 = transform.get_result %1[except(0)] : (!transform.any_op) -> !transform.any_value
    %7 = transform.get_result %1[all] : (!transform.any_op) -> !transform.any_value
    %8 = transform.func.cast_and_call @f before %1 : (!transform.any_op) -> !transform.any_op
    %9 = transform.func.cast_and_call %3(%5) -> %6 after %1 {
      transform.type_conversion.tensor.cast_shape_dynamic_dims ignore_dynamic_info
    } : (!transform.any_op, !transform.any_value, !transform.any_value, !transform.any_op) -> !transform.any_op
    %transformed_module, %transformed_function = transform.func.replace_func_signature @f args_interchange = [1, 0] results_interchange = [] at %4 {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %transformed_module_0, %transformed_function_1 = transform.func.deduplicate_func_args @f at %transformed_module : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
