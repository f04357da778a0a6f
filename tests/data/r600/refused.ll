; What some or all of the processors cannot do.
target triple = "r600--"

define amdgpu_kernel void @double(ptr addrspace(1) %out, double %a, double %b) {
  %sum = fadd double %a, %b
  %square = fmul double %sum, %sum
  store double %square, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @global_store(ptr addrspace(1) %out, i8 %a) {
  store i8 %a, ptr addrspace(1) %out
  ret void
}

define i32 @local_load(ptr addrspace(3) %in) {
  %x = load i32, ptr addrspace(3) %in
  ret i32 %x
}

define amdgpu_kernel void @atomic_result(ptr addrspace(1) %out, ptr addrspace(1) %counter) {
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 seq_cst
  store i32 %old, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @wide_atomic(ptr addrspace(3) %counter) {
  %old = atomicrmw add ptr addrspace(3) %counter, i64 1 seq_cst
  ret void
}

define amdgpu_kernel void @large_array(i32 %i) {
  %array = alloca [200 x i32], addrspace(5)
  %p = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store volatile i32 1, ptr addrspace(5) %p
  ret void
}

define void @acquire() {
  fence syncscope("agent") acquire
  ret void
}

define amdgpu_kernel void @lane(ptr addrspace(1) %out) {
  %lane = call i32 @_Z22get_sub_group_local_idv()
  store i32 %lane, ptr addrspace(1) %out
  ret void
}

declare i32 @_Z22get_sub_group_local_idv()
