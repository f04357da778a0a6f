target triple = "r600--"

define amdgpu_kernel void @atomics(ptr addrspace(1) %global, ptr addrspace(3) %local) {
  %old = atomicrmw volatile umax ptr addrspace(3) %local, i32 1 syncscope("workgroup") seq_cst, align 4
  %pair = cmpxchg weak ptr addrspace(1) %global, i32 %old, i32 2 acq_rel monotonic
  %done = extractvalue { i32, i1 } %pair, 1
  fence syncscope("agent") release
  %seen = load atomic i32, ptr addrspace(1) %global acquire, align 4
  %value = select i1 %done, i32 %seen, i32 0
  store atomic i32 %value, ptr addrspace(3) %local unordered, align 4
  ret void
}

define amdgpu_kernel void @bulk(ptr addrspace(1) %out, i32 %length) {
  %array = alloca [3 x i16], i32 2, align 8, addrspace(5)
  call void @llvm.lifetime.start.p5(i64 12, ptr addrspace(5) %array)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 8 %array, i8 1, i32 12, i1 false)
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %out, ptr addrspace(5) align 8 %array, i32 %length, i1 true)
  ret void
}
