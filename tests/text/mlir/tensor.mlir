module {
  func.func @tensors(%arg0: tensor<4x?xf32>, %arg1: index, %arg2: f32, %arg3: tensor<1xi32>, %arg4: tensor<2x1xindex>, %arg5: tensor<4x3xf32>) {
    %0 = tensor.empty(%arg1) : tensor<?xf32>
    %from_elements = tensor.from_elements %arg2, %arg2 : tensor<2xf32>
    %from_elements_0 = tensor.from_elements  : tensor<0xf32>
    %splat = tensor.splat %arg2[%arg1] : tensor<?xf32>
    %generated = tensor.generate %arg1 {
    ^bb0(%arg6: index):
      tensor.yield %arg2 : f32
    } : tensor<?xf32>
    %concat = tensor.concat dim(0) %from_elements, %splat : (tensor<2xf32>, tensor<?xf32>) -> tensor<?xf32>
    %padded = tensor.pad %from_elements nofold low[%arg1] high[2] {
    ^bb0(%arg6: index):
      tensor.yield %arg2 : f32
    } : tensor<2xf32> to tensor<?xf32>
    %1 = tensor.bitcast %from_elements : tensor<2xf32> to tensor<2xi32>
    %cast = tensor.cast %from_elements : tensor<2xf32> to tensor<*xf32>
    %rank = tensor.rank %cast : tensor<*xf32>
    %dim = tensor.dim %arg0, %arg1 : tensor<4x?xf32>
    %reshape = tensor.reshape %arg0(%arg3) : (tensor<4x?xf32>, tensor<1xi32>) -> tensor<?xf32>
    %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<4x?xf32> into tensor<?xf32>
    %expanded = tensor.expand_shape %collapsed [[0, 1]] output_shape [4, %arg1] : tensor<?xf32> into tensor<4x?xf32>
    %extracted = tensor.extract %arg0[%arg1, %rank] : tensor<4x?xf32>
    %inserted = tensor.insert %arg2 into %from_elements[%arg1] : tensor<2xf32>
    %extracted_slice = tensor.extract_slice %arg0[0, %arg1] [1, %dim] [1, 2] : tensor<4x?xf32> to tensor<?xf32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, %arg1] [1, %dim] [1, 2] : tensor<?xf32> into tensor<4x?xf32>
    %gather = tensor.gather %arg5[%arg4] gather_dims([0]) unique : (tensor<4x3xf32>, tensor<2x1xindex>) -> tensor<2x3xf32>
    %scatter = tensor.scatter %gather into %arg5[%arg4] scatter_dims([0]) unique : (tensor<2x3xf32>, tensor<4x3xf32>, tensor<2x1xindex>) -> tensor<4x3xf32>
    return
  }
}
