; only gfx942 gfx950
; Inline assembly with accumulation registers, and with a value narrower than its register.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @accumulators(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [4 x i32], ptr addrspace(1) %in, i32 %id
  %to = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %id
  %word = load i32, ptr addrspace(1) %from
  %quad = load <4 x float>, ptr addrspace(1) %from
  %read = call i32 asm "v_accvgpr_read_b32 $0, $1", "=v,a"(i32 %word)
  %short = trunc i32 %read to i16
  %inverted = call i16 asm "v_not_b32 $0, $1", "=v,v"(i16 %short)
  %wide = sext i16 %inverted to i32
  %both = call { <4 x float>, i32 } asm "v_accvgpr_write_b32 a3, $3", "=a,={a3},0,v,~{a2}"(<4 x float> %quad, i32 %wide)
  store { <4 x float>, i32 } %both, ptr addrspace(1) %to
  ret void
}
