#map = affine_map<(d0)[s0] -> (d0 + s0)>
module {
  memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 16 : i64}
  memref.global @scratch : memref<2xi32> = uninitialized
  memref.global @external : memref<f32>
  func.func @buffers(%arg0: index, %arg1: f32, %arg2: memref<64xi8>, %arg3: memref<1xindex>) {
    %alloc = memref.alloc(%arg0) {alignment = 8 : i64} : memref<4x?xf32>
    %alloca = memref.alloca()[%arg0] : memref<4xf32, #map>
    %0 = memref.realloc %arg2(%arg0) : memref<64xi8> to memref<?xi8>
    %1 = memref.get_global @table : memref<2xi32>
    %2 = memref.load %alloc[%arg0, %arg0] {nontemporal = true} : memref<4x?xf32>
    memref.store %arg1, %alloc[%arg0, %arg0] : memref<4x?xf32>
    memref.copy %alloc, %alloc : memref<4x?xf32> to memref<4x?xf32>
    %3 = memref.atomic_rmw maxnumf %arg1, %alloc[%arg0, %arg0] : (f32, memref<4x?xf32>) -> f32
    %4 = memref.generic_atomic_rmw %alloc[%arg0, %arg0] : memref<4x?xf32> {
    ^bb0(%arg4: f32):
      memref.atomic_yield %arg4 : f32
    }
    memref.prefetch %alloc[%arg0, %arg0], write, locality<3>, instr : memref<4x?xf32>
    %memspacecast = memref.memory_space_cast %arg2 : memref<64xi8> to memref<64xi8, 1>
    memref.dma_start %arg2[%arg0], %memspacecast[%arg0], %arg0, %1[%arg0], %arg0, %arg0 : memref<64xi8>, memref<64xi8, 1>, memref<2xi32>
    memref.dma_wait %1[%arg0], %arg0 : memref<2xi32>
    %cast = memref.cast %alloc : memref<4x?xf32> to memref<*xf32>
    %5 = memref.rank %cast : memref<*xf32>
    %dim = memref.dim %alloc, %arg0 : memref<4x?xf32>
    %reshape = memref.reshape %alloc(%arg3) : (memref<4x?xf32>, memref<1xindex>) -> memref<?xf32>
    %collapse_shape = memref.collapse_shape %alloc [[0, 1]] : memref<4x?xf32> into memref<?xf32>
    %expand_shape = memref.expand_shape %collapse_shape [[0, 1]] output_shape [4, %arg0] : memref<?xf32> into memref<4x?xf32>
    %subview = memref.subview %arg2[%arg0] [4] [2] : memref<64xi8> to memref<4xi8, strided<[2], offset: ?>>
    %reinterpret_cast = memref.reinterpret_cast %arg2 to offset: [0], sizes: [%arg0], strides: [1] : memref<64xi8> to memref<?xi8>
    %view = memref.view %arg2[%arg0][%arg0] : memref<64xi8> to memref<?xf32>
    %transpose = memref.transpose %alloc (d0, d1) -> (d1, d0) : memref<4x?xf32> to memref<?x4xf32, strided<[1, ?]>>
    %intptr = memref.extract_aligned_pointer_as_index %alloc : memref<4x?xf32> -> index
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %alloc : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
    %assume_align = memref.assume_alignment %alloc, 16 : memref<4x?xf32>
    %6:2 = memref.distinct_objects %alloc, %arg2 : memref<4x?xf32>, memref<64xi8>
    memref.alloca_scope  {
    }
    %7 = memref.alloca_scope  -> (index) {
      memref.alloca_scope.return %sizes#1 : index
    }
    memref.dealloc %alloc : memref<4x?xf32>
    return
  }
}
