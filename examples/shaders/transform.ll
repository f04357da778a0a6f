; A vertex shader: a position times a matrix in constant buffer 0, which is also streamed out,
; and a colour from a palette in constant buffer 1.
target triple = "r600--"

define amdgpu_vs void @transform(<4 x float> inreg %ids, <4 x float> inreg %position, <4 x i32> inreg %material) {
  %row0 = load <4 x float>, ptr addrspace(8) null
  %row1 = load <4 x float>, ptr addrspace(8) getelementptr (<4 x float>, ptr addrspace(8) null, i32 1)
  %row2 = load <4 x float>, ptr addrspace(8) getelementptr (<4 x float>, ptr addrspace(8) null, i32 2)
  %x = call float @llvm.r600.dot4(<4 x float> %position, <4 x float> %row0)
  %y = call float @llvm.r600.dot4(<4 x float> %position, <4 x float> %row1)
  %z = call float @llvm.r600.dot4(<4 x float> %position, <4 x float> %row2)
  %with.x = insertelement <4 x float> <float poison, float poison, float poison, float 1.0>, float %x, i32 0
  %with.y = insertelement <4 x float> %with.x, float %y, i32 1
  %projected = insertelement <4 x float> %with.y, float %z, i32 2

  %index = extractelement <4 x i32> %material, i32 0
  %entry = getelementptr <4 x float>, ptr addrspace(9) null, i32 %index
  %colour = load <4 x float>, ptr addrspace(9) %entry

  call void @llvm.r600.store.stream.output(<4 x float> %projected, i32 0, i32 0, i32 15)
  call void @llvm.r600.store.swizzle(<4 x float> %projected, i32 60, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 2)
  ret void
}

declare float @llvm.r600.dot4(<4 x float>, <4 x float>)
declare void @llvm.r600.store.stream.output(<4 x float>, i32, i32, i32)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
