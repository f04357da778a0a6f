; only gfx1100 gfx1101 gfx1151
target triple = "amdgcn-amd-amdhsa"

; The elements are small integers, so that no order of the sums rounds.
define amdgpu_kernel void @product(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ; Both halves of a wave must hold the same factors.
  %row = and i32 %id, 15
  %at = getelementptr <16 x i16>, ptr addrspace(1) %in, i32 %row
  %words = load <16 x i16>, ptr addrspace(1) %at, align 4
  %low = and <16 x i16> %words, splat (i16 15)
  %high = ashr <16 x i16> %words, splat (i16 12)
  %a = sitofp <16 x i16> %low to <16 x half>
  %b = sitofp <16 x i16> %high to <16 x half>
  %place = getelementptr <8 x i32>, ptr addrspace(1) %in, i32 %id
  %sums = load <8 x i32>, ptr addrspace(1) %place, align 4
  %small = ashr <8 x i32> %sums, splat (i32 24)
  %c = sitofp <8 x i32> %small to <8 x float>
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16(<16 x half> %a, <16 x half> %b, <8 x float> %c)
  %to = getelementptr <8 x float>, ptr addrspace(1) %out, i32 %id
  store <8 x float> %d, ptr addrspace(1) %to, align 4
  ret void
}
