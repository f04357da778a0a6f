; What differs between the generations' messages, fences and samplers.
target triple = "spir64"

define spir_kernel void @release(ptr addrspace(1) %flag) {
  call void @_Z21atomic_store_explicitPU3AS1VU7_Atomicii12memory_order12memory_scope(ptr addrspace(1) %flag, i32 1, i32 3, i32 2)
  ret void
}

define spir_kernel void @acquire(ptr addrspace(1) %flag) {
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("device-one-as") acquire, align 4
  store i32 %seen, ptr addrspace(1) %flag
  ret void
}

define spir_kernel void @sequential_update(ptr addrspace(3) %counter) {
  call i32 @_Z16atomic_fetch_addPU3AS3VU7_Atomicii(ptr addrspace(3) %counter, i32 2)
  ret void
}

define spir_kernel void @device_fence() {
  call void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 2, i32 5, i32 2)
  ret void
}

define spir_kernel void @image_fence() {
  call void @_Z18work_group_barrierj(i32 4)
  ret void
}

define spir_kernel void @literal_samplers(ptr addrspace(1) %image, ptr addrspace(1) %out, <2 x float> %at) {
  %nearest = call ptr addrspace(2) @__translate_sampler_initializer(i32 18)
  %linear = call ptr addrspace(2) @__translate_sampler_initializer(i32 39)
  %a = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(ptr addrspace(1) %image, ptr addrspace(2) %nearest, <2 x float> %at)
  %b = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(ptr addrspace(1) %image, ptr addrspace(2) %linear, <2 x float> %at)
  %c = call <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(ptr addrspace(1) %image, <2 x i32> zeroinitializer)
  %sum = fadd <4 x float> %a, %b
  %all = fadd <4 x float> %sum, %c
  store <4 x float> %all, ptr addrspace(1) %out
  ret void
}

declare void @_Z21atomic_store_explicitPU3AS1VU7_Atomicii12memory_order12memory_scope(ptr addrspace(1), i32, i32, i32)
declare i32 @_Z16atomic_fetch_addPU3AS3VU7_Atomicii(ptr addrspace(3), i32)
declare void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32, i32, i32)
declare void @_Z18work_group_barrierj(i32)
declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(ptr addrspace(1), ptr addrspace(2), <2 x float>)
declare <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(ptr addrspace(1), <2 x i32>)
