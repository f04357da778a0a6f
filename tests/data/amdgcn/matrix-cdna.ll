; only gfx942 gfx950
target triple = "amdgcn-amd-amdhsa"

; The elements are small integers, so that no order of the sums rounds.
define amdgpu_kernel void @product(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <4 x i16>, ptr addrspace(1) %in, i32 %id
  %words = load <4 x i16>, ptr addrspace(1) %at, align 4
  %low = and <4 x i16> %words, splat (i16 15)
  %high = ashr <4 x i16> %words, splat (i16 12)
  %a = sitofp <4 x i16> %low to <4 x half>
  %b = sitofp <4 x i16> %high to <4 x half>
  %place = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %id
  %sums = load <4 x i32>, ptr addrspace(1) %place, align 4
  %small = ashr <4 x i32> %sums, splat (i32 24)
  %c = sitofp <4 x i32> %small to <4 x float>
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %b, <4 x float> %c, i32 0, i32 0, i32 0)
  %to = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  store <4 x float> %d, ptr addrspace(1) %to, align 4
  ret void
}
