; A pixel shader with a loop: a sum of waves, as many as constant buffer 0 says.
target triple = "r600--"

define amdgpu_ps void @ripple(<4 x float> inreg %position) {
entry:
  %squared = call float @llvm.r600.dot4(<4 x float> %position, <4 x float> %position)
  %distance = call afn float @llvm.sqrt.f32(float %squared)
  %count = load i32, ptr addrspace(8) null
  br label %wave

wave:
  %n = phi i32 [ 1, %entry ], [ %next, %wave ]
  %sum = phi float [ 0.0, %entry ], [ %total, %wave ]
  %frequency = sitofp i32 %n to float
  %angle = fmul float %distance, %frequency
  %sine = call afn float @llvm.sin.f32(float %angle)
  %height = fdiv afn float %sine, %frequency
  %total = fadd float %sum, %height
  %next = add i32 %n, 1
  %more = icmp slt i32 %n, %count
  br i1 %more, label %wave, label %done

done:
  %size = call float @llvm.fabs.f32(float %total)
  %shade = call afn float @llvm.pow.f32(float %size, float 2.5)
  %colour = insertelement <4 x float> <float 0.0, float 0.25, float poison, float 1.0>, float %shade, i32 2
  call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)
  ret void
}

declare float @llvm.r600.dot4(<4 x float>, <4 x float>)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
declare float @llvm.fabs.f32(float)
declare float @llvm.pow.f32(float, float)
declare float @llvm.sin.f32(float)
declare float @llvm.sqrt.f32(float)
