; The first version is the file's own. In OpenCL 1, a pointer of this type would be private.
target triple = "nvptx64--nvidiacl"

; run i32[1] u64:0 => [42]
define ptx_kernel void @from_an_integer(ptr addrspace(1) %out, i64 %offset) {
  %address = ptrtoint ptr addrspace(1) %out to i64
  %moved = xor i64 %address, %offset
  %p = inttoptr i64 %moved to ptr
  store i32 42, ptr %p
  ret void
}

!opencl.ocl.version = !{!0, !1}
!0 = !{i32 2, i32 0}
!1 = !{i32 1, i32 2}

; Nothing shows that libclc's own `isinf` is gone, and that is this call.
; run i32[1] f32:inf => [1]
define ptx_kernel void @infinite(ptr addrspace(1) %out, float %x) {
  %r = call i32 @__nv_isinff(float %x)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare i32 @__nv_isinff(float)
