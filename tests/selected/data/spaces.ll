target triple = "r600--"

@first = internal addrspace(3) global [4 x i32] undef
@sized_by_launch = external addrspace(3) global [0 x i32], align 4

; The first variable lies at 0, and OpenCL's `NULL` is a cast of the generic one.
; run i32[1] i32:1 => [7]
; run i32[1] i32:0 => [-1]
define amdgpu_kernel void @local_null(ptr addrspace(1) %out, i32 %n) {
entry:
  %slot = alloca ptr addrspace(3), addrspace(5)
  store i32 7, ptr addrspace(3) @first
  %wants = icmp ne i32 %n, 0
  %chosen = select i1 %wants, ptr addrspace(3) @first, ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
  store volatile ptr addrspace(3) %chosen, ptr addrspace(5) %slot
  %p = load volatile ptr addrspace(3), ptr addrspace(5) %slot
  %is_null = icmp eq ptr addrspace(3) %p, addrspacecast (ptr null to ptr addrspace(3))
  br i1 %is_null, label %done, label %read
read:
  %value = load i32, ptr addrspace(3) %p
  br label %done
done:
  %r = phi i32 [ -1, %entry ], [ %value, %read ]
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; run dynamic_local=4 i32[1] => [1]
define amdgpu_kernel void @dynamic_local(ptr addrspace(1) %out) {
  store volatile i32 1, ptr addrspace(3) @sized_by_launch
  store volatile i32 2, ptr addrspace(3) @first
  %r = load volatile i32, ptr addrspace(3) @sized_by_launch
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; A buffer may lie above 2 GiB.
; run i32[3] i32:2 => [0,0,5]
; emits 0 ASHR
; emits 1 LSHR
define amdgpu_kernel void @unsigned_address(ptr addrspace(1) %out, i32 %i) {
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 5, ptr addrspace(1) %p
  ret void
}

; run i32[1] => [2]
; emits 1 GROUP_FENCE
define amdgpu_kernel void @fence(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  call void @_Z9mem_fencej(i32 2)
  store i32 2, ptr addrspace(1) %out
  ret void
}

; run u32[]:4 => [5]
; emits 1 RAT_ATOMIC_ADD
define amdgpu_kernel void @increment(ptr addrspace(1) %out) {
  atomicrmw uinc_wrap ptr addrspace(1) %out, i32 -1 monotonic
  ret void
}

declare void @_Z9mem_fencej(i32)
