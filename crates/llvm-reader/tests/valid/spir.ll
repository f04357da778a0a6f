; No library is linked, so the built-in functions are only declared.
target triple = "spir64"

define spir_kernel void @builtins(ptr addrspace(1) %out, ptr addrspace(2) %in, ptr addrspace(3) %counter, i32 %dimension, target("spirv.Image", void, 1, 0) %image) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 1)
  %size = call spir_func i64 @_Z14get_local_sizej(i32 %dimension)
  %one = call spir_func i64 @_Z14get_num_groupsj(i32 3)
  %old = call spir_func i32 @_Z10atomic_decPU3AS3Vi(ptr addrspace(3) %counter)
  %most = call spir_func i32 @_Z10atomic_maxPU3AS3Vjj(ptr addrspace(3) %counter, i32 %old)
  call spir_func void @_Z7barrierj(i32 1)
  %vector = load <2 x i32>, ptr addrspace(2) %in
  %clamped = call spir_func <2 x i32> @_Z5clampDv2_iii(<2 x i32> %vector, i32 0, i32 %most)
  %x = bitcast <2 x i32> %clamped to <2 x float>
  %sine = call spir_func <2 x float> @_Z3sinDv2_f(<2 x float> %x)
  %root = call spir_func <2 x float> @_Z12native_rsqrtDv2_f(<2 x float> %sine)
  %gamma = call spir_func <2 x float> @_Z6tgammaDv2_f(<2 x float> %root)
  %count = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %in, i64 %id, i64 %size, i64 %one)
  store <2 x float> %gamma, ptr addrspace(1) %out
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z14get_local_sizej(i32)
declare spir_func i64 @_Z14get_num_groupsj(i32)
declare spir_func i32 @_Z10atomic_decPU3AS3Vi(ptr addrspace(3))
declare spir_func i32 @_Z10atomic_maxPU3AS3Vjj(ptr addrspace(3), i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func <2 x i32> @_Z5clampDv2_iii(<2 x i32>, i32, i32)
declare spir_func <2 x float> @_Z3sinDv2_f(<2 x float>)
declare spir_func <2 x float> @_Z12native_rsqrtDv2_f(<2 x float>)
declare spir_func <2 x float> @_Z6tgammaDv2_f(<2 x float>)
declare spir_func i32 @printf(ptr addrspace(2), ...)
