; What an instruction reads for free, and where that ends.
target triple = "r600--"

define amdgpu_kernel void @modifiers(ptr addrspace(3) %out, float %a, float %b) {
  %size = call float @llvm.fabs.f32(float %b)
  %difference = fsub float %a, %size
  %floor = call float @llvm.maxnum.f32(float %difference, float 0.0)
  %clamped = call float @llvm.minnum.f32(float %floor, float 1.0)
  store float %clamped, ptr addrspace(3) %out
  ret void
}

; Three sources leave no bit for the absolute value.
define amdgpu_kernel void @three_sources(ptr addrspace(3) %out, float %a, float %b) {
  %size = call float @llvm.fabs.f32(float %a)
  %minus = fneg float %b
  %r = call float @llvm.fma.f32(float %size, float %minus, float -0.5)
  store float %r, ptr addrspace(3) %out
  ret void
}

define amdgpu_kernel void @two_literals(ptr addrspace(3) %out, float %a) {
  %r = call float @llvm.fma.f32(float %a, float 2.5, float 7.0)
  store float %r, ptr addrspace(3) %out
  ret void
}

; The constant file has two ports, each for an aligned pair of words.
define amdgpu_kernel void @three_ports(ptr addrspace(3) %out, float %a, float %b, float %c, float %d, float %e) {
  %r = call float @llvm.fma.f32(float %a, float %c, float %e)
  store float %r, ptr addrspace(3) %out
  ret void
}

define amdgpu_ps void @constant_buffer(<4 x float> inreg %a) {
  %k = load float, ptr addrspace(11) inttoptr (i32 24 to ptr addrspace(11))
  %x = extractelement <4 x float> %a, i32 0
  %product = fmul float %x, %k
  call void @llvm.r600.kill(float %product)
  ret void
}

define amdgpu_kernel void @addresses(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %third = getelementptr i32, ptr addrspace(1) %in, i32 2
  %a = load i32, ptr addrspace(1) %in
  %b = load i32, ptr addrspace(1) %third
  %sum = add i32 %a, %b
  %r = xor i32 %sum, 305419896
  store i32 %r, ptr addrspace(1) %out
  ret void
}
