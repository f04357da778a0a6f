; What RDNA and CDNA have: two units, masks, calls, and atomics that cannot reach every memory.
target triple = "amdgcn-amd-amdhsa"

;--- The units

; run i32[1] u32:3 u32:5 => [35]
; emits 1 S_MUL_I32
; emits 0 V_MUL
define amdgpu_kernel void @uniform_product(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %sum = add i32 %a, 4
  %product = mul i32 %sum, %b
  store i32 %product, ptr addrspace(1) %out
  ret void
}

; run global=[3] i32[3] u32:7 => [0,7,14]
; emits 0 S_MUL_I32
define amdgpu_kernel void @divergent_product(ptr addrspace(1) %out, i32 %a) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %product = mul i32 %id, %a
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %product, ptr addrspace(1) %place
  ret void
}

;--- Control flow

; run i32[1] u32:4 => [4]
; emits 0 SI_
define amdgpu_kernel void @uniform_loop(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  store volatile i32 %next, ptr addrspace(1) %out
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; The count is the same in all lanes that are still in the loop, and differs after it.
; run global=[4] i32[4] => [1,1,2,3]
; emits 1 SI_LOOP
define amdgpu_kernel void @divergent_loop(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %id
  br i1 %more, label %loop, label %end
end:
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %next, ptr addrspace(1) %place
  ret void
}

;--- Calls

; The second exit makes a call, which overwrites the register of the first one's result.
; run u32:0 => 1
; run u32:5 => 120
define i32 @two_exits(i32 %n) noinline {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %last, label %more
last:
  ret i32 1
more:
  %less = add i32 %n, -1
  %rest = call i32 @two_exits(i32 %less)
  %product = mul i32 %rest, %n
  ret i32 %product
}

; run global=[4] i32[4] => [1,1,2,6]
define amdgpu_kernel void @lanes_take_both_exits(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %factorial = call i32 @two_exits(i32 %id)
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %factorial, ptr addrspace(1) %place
  ret void
}

; run u32:0x04030201 u32:2 => 33620995
define i32 @rotate_bytes(i32 %word, i32 %count) {
  %bytes = bitcast i32 %word to <4 x i8>
  %rotated = call <4 x i8> @rotate(<4 x i8> %bytes, i32 %count)
  %result = bitcast <4 x i8> %rotated to i32
  ret i32 %result
}

; run u8:1,2,3,4 u32:1 => [2,3,4,1]
define <4 x i8> @rotate(<4 x i8> %bytes, i32 %count) noinline {
  %is_done = icmp eq i32 %count, 0
  br i1 %is_done, label %done, label %more
done:
  ret <4 x i8> %bytes
more:
  %once = shufflevector <4 x i8> %bytes, <4 x i8> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %less = add i32 %count, -1
  %rest = call <4 x i8> @rotate(<4 x i8> %once, i32 %less)
  ret <4 x i8> %rest
}

;--- Atomics

; run global=[3] i32[]:8 => [15]
; emits 0 GLOBAL_ATOMIC_OR
; emits 1 GLOBAL_ATOMIC_CMPSWAP
define amdgpu_kernel void @may_reach_the_host(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bit = shl i32 1, %id
  atomicrmw or ptr addrspace(1) %p, i32 %bit monotonic
  ret void
}

; run global=[3] i32[]:8 => [15]
; emits 1 GLOBAL_ATOMIC_OR
define amdgpu_kernel void @stays_on_the_device(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bit = shl i32 1, %id
  atomicrmw or ptr addrspace(1) %p, i32 %bit monotonic, !amdgpu.no.remote.memory !{}
  ret void
}

; run global=[2] i64[]:10,20 => [15,6]
; emits 1 IS_PRIVATE
define amdgpu_kernel void @long_flat_atomic(ptr addrspace(1) %out) {
  %slot = alloca i64, addrspace(5)
  store i64 1, ptr addrspace(5) %slot
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_first = icmp eq i32 %id, 0
  %global = addrspacecast ptr addrspace(1) %out to ptr
  %private = addrspacecast ptr addrspace(5) %slot to ptr
  %p = select i1 %is_first, ptr %global, ptr %private
  atomicrmw add ptr %p, i64 5 monotonic
  %sum = load i64, ptr %p
  %place = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %sum, ptr addrspace(1) %place
  ret void
}
