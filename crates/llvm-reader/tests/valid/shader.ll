--- |
  ; The IR that opens a MIR file. The calling convention tells the target.
  define amdgpu_ps void @shade(<4 x float> inreg %position) {
    %scale = load <4 x float>, ptr addrspace(9) getelementptr ([1024 x <4 x float>], ptr addrspace(9) null, i64 0, i32 2)
    %scaled = fdiv <4 x float> %position, %scale
    %dot = call float @llvm.r600.dot4(<4 x float> %scaled, <4 x float> %position)
    %power = call float @llvm.pow.f32(float %dot, float 2.0)
    call void @llvm.r600.kill(float %power)
    call void @llvm.r600.store.swizzle(<4 x float> %scaled, i32 0, i32 0)
    ret void
  }
...
---
name: shade
body: |
  bb.0:
...
