; A pixel shader: a texture with an alpha test, mixed with a cube map, into two render targets.
target triple = "r600--"

define amdgpu_ps void @reflect(<4 x float> inreg %uv, <4 x float> inreg %direction) {
  %base = call <4 x float> @llvm.r600.tex(<4 x float> %uv, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  %alpha = extractelement <4 x float> %base, i32 3
  %margin = fsub float %alpha, 0.5
  call void @llvm.r600.kill(float %margin)

  ; A face's coordinates run from 1 to 2.
  %cube = call <4 x float> @llvm.r600.cube(<4 x float> %direction)
  %t = extractelement <4 x float> %cube, i32 0
  %s = extractelement <4 x float> %cube, i32 1
  %axis = extractelement <4 x float> %cube, i32 2
  %face = extractelement <4 x float> %cube, i32 3
  %length = call float @llvm.fabs.f32(float %axis)
  %scale = fdiv afn float 1.0, %length
  %u = call float @llvm.fmuladd.f32(float %s, float %scale, float 1.5)
  %v = call float @llvm.fmuladd.f32(float %t, float %scale, float 1.5)
  %with.u = insertelement <4 x float> zeroinitializer, float %u, i32 0
  %with.v = insertelement <4 x float> %with.u, float %v, i32 1
  %place = insertelement <4 x float> %with.v, float %face, i32 2
  %sky = call <4 x float> @llvm.r600.tex(<4 x float> %place, i32 0, i32 0, i32 0, i32 17, i32 1, i32 1, i32 1, i32 0, i32 1)

  %gloss = load <4 x float>, ptr addrspace(8) null
  %mixed = call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %sky, <4 x float> %gloss, <4 x float> %base)
  %floor = call <4 x float> @llvm.maxnum.v4f32(<4 x float> %mixed, <4 x float> zeroinitializer)
  %colour = call <4 x float> @llvm.minnum.v4f32(<4 x float> %floor, <4 x float> splat (float 1.0))
  call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %sky, i32 1, i32 0)
  ret void
}

declare <4 x float> @llvm.r600.tex(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.r600.cube(<4 x float>)
declare void @llvm.r600.kill(float)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
declare float @llvm.fabs.f32(float)
declare float @llvm.fmuladd.f32(float, float, float)
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>)
declare <4 x float> @llvm.maxnum.v4f32(<4 x float>, <4 x float>)
declare <4 x float> @llvm.minnum.v4f32(<4 x float>, <4 x float>)
