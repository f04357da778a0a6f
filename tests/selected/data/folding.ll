target triple = "r600--"

; run u32[]:5 u32:2 => 7
; emits 1 ADD_rm
; emits 0 LOAD
define i32 @plain(ptr addrspace(1) %p, i32 %a) {
  %x = load i32, ptr addrspace(1) %p
  %r = add i32 %x, %a
  ret i32 %r
}

; A pattern that does not mention volatility or extension matches only the plain load.
; run u32[]:5 u32:2 => 7
; emits 0 ADD_rm
define i32 @volatile(ptr addrspace(1) %p, i32 %a) {
  %x = load volatile i32, ptr addrspace(1) %p
  %r = add i32 %x, %a
  ret i32 %r
}

; run u8[]:5,1,1,1 u32:2 => 7
; emits 0 ADD_rm
define i32 @extending(ptr addrspace(1) %p, i32 %a) {
  %byte = load i8, ptr addrspace(1) %p
  %x = zext i8 %byte to i32
  %r = add i32 %x, %a
  ret i32 %r
}

; The second load has to follow the store, which has to follow the first load. With the first one
; folded, the sum would come both before and after the store.
; run u32[]:5 u32:2 => 7
; emits 1 ADD_rm
; emits 1 LOAD
define i32 @cycle(ptr addrspace(1) %p, i32 %a) {
  %old = load i32, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(1) %p
  %new = load i32, ptr addrspace(1) %p
  %r = add i32 %new, %old
  ret i32 %r
}

; run u32[]:5 u32:2 => [7]
; emits 1 ADD_mr
define void @update(ptr addrspace(1) %p, i32 %a) {
  %x = load i32, ptr addrspace(1) %p
  %sum = add i32 %x, %a
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

; run u32[]:5 u32:2 => [7]
; emits 0 ADD_mr
; emits 0 ADD_rm
define void @update_across_a_store(ptr addrspace(1) %p, i32 %a) {
  %x = load i32, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(1) %p
  %sum = add i32 %x, %a
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

; run u32[]:5 u32:5 u32:9 => 5
; emits 1 SEL_rm
define i32 @sole_compare(ptr addrspace(1) %p, i32 %a, i32 %b) {
  %x = load i32, ptr addrspace(1) %p
  %same = icmp eq i32 %a, %x
  %r = select i1 %same, i32 %a, i32 %b
  ret i32 %r
}

; The load has one user, but each select would repeat it.
; run u32[]:5 u32:5 u32:9 => 14
; emits 0 SEL_rm
; emits 1 CMP_rm
; emits 0 LOAD
define i32 @shared_compare(ptr addrspace(1) %p, i32 %a, i32 %b) {
  %x = load i32, ptr addrspace(1) %p
  %same = icmp eq i32 %a, %x
  %first = select i1 %same, i32 %a, i32 %b
  %second = select i1 %same, i32 %b, i32 %a
  %r = add i32 %first, %second
  ret i32 %r
}

; run u32[]:1,2,3,4 u32:10,20,30,40 => [11,22,33,44]
; emits 1 VADD_rm
define <4 x i32> @sixteen_bytes(ptr addrspace(1) %p, <4 x i32> %a) {
  %x = load <4 x i32>, ptr addrspace(1) %p
  %r = add <4 x i32> %x, %a
  ret <4 x i32> %r
}

; run u32[]:1,2 u32:10,20 => [11,22]
; emits 0 VADD_rm
define <2 x i32> @eight_bytes(ptr addrspace(1) %p, <2 x i32> %a) {
  %x = load <2 x i32>, ptr addrspace(1) %p
  %r = add <2 x i32> %x, %a
  ret <2 x i32> %r
}
