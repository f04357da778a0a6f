; Loads, stores and atomics.
; Each `expect` line names an instruction and all the generations that select it.
target triple = "r600--"

@table = addrspace(4) constant [64 x i32] zeroinitializer

; expect VTX_READ_8_eg: evergreen ni
; expect VTX_READ_8_cm: cayman
define i32 @load_global_8(ptr addrspace(1) %p) {
  %v = load i8, ptr addrspace(1) %p
  %r = zext i8 %v to i32
  ret i32 %r
}

; expect VTX_READ_8_eg: evergreen ni
; expect VTX_READ_8_cm: cayman
define i32 @load_constant_argument_8(ptr addrspace(4) %p) {
  %v = load i8, ptr addrspace(4) %p
  %r = zext i8 %v to i32
  ret i32 %r
}

; expect VTX_READ_8_eg: evergreen ni
; expect VTX_READ_8_cm: cayman
define i32 @load_constant_variable_8(i32 %i) {
  %p = getelementptr i8, ptr addrspace(4) @table, i32 %i
  %v = load i8, ptr addrspace(4) %p
  %r = zext i8 %v to i32
  ret i32 %r
}

; expect VTX_READ_8_eg: evergreen ni
; expect VTX_READ_8_cm: cayman
define i32 @load_parameter_8(ptr addrspace(4) byref([64 x i32]) align 16 %s, i32 %i) {
  %p = getelementptr i8, ptr addrspace(4) %s, i32 %i
  %v = load i8, ptr addrspace(4) %p
  %r = zext i8 %v to i32
  ret i32 %r
}

; expect VTX_READ_16_eg: evergreen ni
; expect VTX_READ_16_cm: cayman
define i32 @load_global_16(ptr addrspace(1) %p) {
  %v = load i16, ptr addrspace(1) %p
  %r = zext i16 %v to i32
  ret i32 %r
}

; expect VTX_READ_16_eg: evergreen ni
; expect VTX_READ_16_cm: cayman
define i32 @load_constant_argument_16(ptr addrspace(4) %p) {
  %v = load i16, ptr addrspace(4) %p
  %r = zext i16 %v to i32
  ret i32 %r
}

; expect VTX_READ_16_eg: evergreen ni
; expect VTX_READ_16_cm: cayman
define i32 @load_constant_variable_16(i32 %i) {
  %p = getelementptr i16, ptr addrspace(4) @table, i32 %i
  %v = load i16, ptr addrspace(4) %p
  %r = zext i16 %v to i32
  ret i32 %r
}

; expect VTX_READ_16_eg: evergreen ni
; expect VTX_READ_16_cm: cayman
define i32 @load_parameter_16(ptr addrspace(4) byref([64 x i32]) align 16 %s, i32 %i) {
  %p = getelementptr i16, ptr addrspace(4) %s, i32 %i
  %v = load i16, ptr addrspace(4) %p
  %r = zext i16 %v to i32
  ret i32 %r
}

; expect VTX_READ_32_eg: evergreen ni
; expect VTX_READ_32_cm: cayman
define i32 @load_global_32(ptr addrspace(1) %p) {
  %r = load i32, ptr addrspace(1) %p
  ret i32 %r
}

; expect VTX_READ_32_eg: evergreen ni
; expect VTX_READ_32_cm: cayman
define i32 @load_constant_argument_32(ptr addrspace(4) %p) {
  %r = load i32, ptr addrspace(4) %p
  ret i32 %r
}

; expect VTX_READ_32_eg: evergreen ni
; expect VTX_READ_32_cm: cayman
define i32 @load_constant_variable_32(i32 %i) {
  %p = getelementptr i32, ptr addrspace(4) @table, i32 %i
  %r = load i32, ptr addrspace(4) %p
  ret i32 %r
}

; expect VTX_READ_32_eg: evergreen ni
; expect VTX_READ_32_cm: cayman
define i32 @load_parameter_32(ptr addrspace(4) byref([64 x i32]) align 16 %s, i32 %i) {
  %p = getelementptr i32, ptr addrspace(4) %s, i32 %i
  %r = load i32, ptr addrspace(4) %p
  ret i32 %r
}

; expect VTX_READ_64_eg: evergreen ni
; expect VTX_READ_64_cm: cayman
define <2 x i32> @load_global_64(ptr addrspace(1) %p) {
  %r = load <2 x i32>, ptr addrspace(1) %p
  ret <2 x i32> %r
}

; expect VTX_READ_64_eg: evergreen ni
; expect VTX_READ_64_cm: cayman
define <2 x i32> @load_constant_argument_64(ptr addrspace(4) %p) {
  %r = load <2 x i32>, ptr addrspace(4) %p
  ret <2 x i32> %r
}

; expect VTX_READ_64_eg: evergreen ni
; expect VTX_READ_64_cm: cayman
define <2 x i32> @load_constant_variable_64(i32 %i) {
  %p = getelementptr <2 x i32>, ptr addrspace(4) @table, i32 %i
  %r = load <2 x i32>, ptr addrspace(4) %p
  ret <2 x i32> %r
}

; expect VTX_READ_64_eg: evergreen ni
; expect VTX_READ_64_cm: cayman
define <2 x i32> @load_parameter_64(ptr addrspace(4) byref([64 x i32]) align 16 %s, i32 %i) {
  %p = getelementptr <2 x i32>, ptr addrspace(4) %s, i32 %i
  %r = load <2 x i32>, ptr addrspace(4) %p
  ret <2 x i32> %r
}

; expect VTX_READ_128_eg: evergreen ni
; expect VTX_READ_128_cm: cayman
define <4 x i32> @load_global_128(ptr addrspace(1) %p) {
  %r = load <4 x i32>, ptr addrspace(1) %p
  ret <4 x i32> %r
}

; expect VTX_READ_128_eg: evergreen ni
; expect VTX_READ_128_cm: cayman
define <4 x i32> @load_constant_argument_128(ptr addrspace(4) %p) {
  %r = load <4 x i32>, ptr addrspace(4) %p
  ret <4 x i32> %r
}

; expect VTX_READ_128_eg: evergreen ni
; expect VTX_READ_128_cm: cayman
define <4 x i32> @load_constant_variable_128(i32 %i) {
  %p = getelementptr <4 x i32>, ptr addrspace(4) @table, i32 %i
  %r = load <4 x i32>, ptr addrspace(4) %p
  ret <4 x i32> %r
}

; expect VTX_READ_128_eg: evergreen ni
; expect VTX_READ_128_cm: cayman
define <4 x i32> @load_parameter_128(ptr addrspace(4) byref([64 x i32]) align 16 %s, i32 %i) {
  %p = getelementptr <4 x i32>, ptr addrspace(4) %s, i32 %i
  %r = load <4 x i32>, ptr addrspace(4) %p
  ret <4 x i32> %r
}

; expect LDS_READ_RET: evergreen ni cayman
define i32 @load_local_32(ptr addrspace(3) %p) {
  %r = load i32, ptr addrspace(3) %p
  ret i32 %r
}

; expect LDS_UBYTE_READ_RET: evergreen ni cayman
define i32 @load_local_ubyte_8(ptr addrspace(3) %p) {
  %v = load i8, ptr addrspace(3) %p
  %r = zext i8 %v to i32
  ret i32 %r
}

; expect LDS_BYTE_READ_RET: evergreen ni cayman
define i32 @load_local_byte_8(ptr addrspace(3) %p) {
  %v = load i8, ptr addrspace(3) %p
  %r = sext i8 %v to i32
  ret i32 %r
}

; expect LDS_USHORT_READ_RET: evergreen ni cayman
define i32 @load_local_ushort_16(ptr addrspace(3) %p) {
  %v = load i16, ptr addrspace(3) %p
  %r = zext i16 %v to i32
  ret i32 %r
}

; expect LDS_SHORT_READ_RET: evergreen ni cayman
define i32 @load_local_short_16(ptr addrspace(3) %p) {
  %v = load i16, ptr addrspace(3) %p
  %r = sext i16 %v to i32
  ret i32 %r
}

; expect LDS_WRITE: evergreen ni cayman
define void @store_local_32(ptr addrspace(3) %p, i32 %v) {
  store i32 %v, ptr addrspace(3) %p
  ret void
}

; expect LDS_BYTE_WRITE: evergreen ni cayman
define void @store_local_8(ptr addrspace(3) %p, i8 %v) {
  store i8 %v, ptr addrspace(3) %p
  ret void
}

; expect LDS_SHORT_WRITE: evergreen ni cayman
define void @store_local_16(ptr addrspace(3) %p, i16 %v) {
  store i16 %v, ptr addrspace(3) %p
  ret void
}

; expect RAT_MSKOR: evergreen ni cayman
; expect BUILD_XW: evergreen ni cayman
define void @store_global_8(ptr addrspace(1) %p, i8 %v) {
  store i8 %v, ptr addrspace(1) %p
  ret void
}

; expect RAT_MSKOR: evergreen ni cayman
define void @store_global_16(ptr addrspace(1) %p, i16 %v) {
  store i16 %v, ptr addrspace(1) %p
  ret void
}

; expect RAT_WRITE_CACHELESS_32_eg: evergreen ni
; expect RAT_STORE_DWORD32: cayman
define void @store_global_32(ptr addrspace(1) %p, i32 %v) {
  store i32 %v, ptr addrspace(1) %p
  ret void
}

; expect RAT_WRITE_CACHELESS_64_eg: evergreen ni
; expect RAT_STORE_DWORD64: cayman
define void @store_global_64(ptr addrspace(1) %p, <2 x i32> %v) {
  store <2 x i32> %v, ptr addrspace(1) %p
  ret void
}

; expect RAT_WRITE_CACHELESS_128_eg: evergreen ni
; expect RAT_STORE_DWORD128: cayman
define void @store_global_128(ptr addrspace(1) %p, <4 x i32> %v) {
  store <4 x i32> %v, ptr addrspace(1) %p
  ret void
}

; expect R600_RegisterStore: all
; expect R600_RegisterLoad: all
define i32 @private(i32 %a, i32 %b) {
  %s = alloca [8 x i32], addrspace(5)
  %p = getelementptr i32, ptr addrspace(5) %s, i32 %a
  %q = getelementptr i32, ptr addrspace(5) %s, i32 %b
  store i32 7, ptr addrspace(5) %p
  %r = load i32, ptr addrspace(5) %q
  ret i32 %r
}

; expect RAT_ATOMIC_XCHG_INT_NORET: evergreen ni cayman
define void @global_xchg(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw xchg ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; expect LDS_WRXCHG_RET: evergreen ni cayman
define i32 @local_xchg(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw xchg ptr addrspace(3) %p, i32 %v monotonic
  ret i32 %r
}

; expect LDS_WRXCHG: evergreen ni cayman
define void @local_xchg_unused(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw xchg ptr addrspace(3) %p, i32 %v monotonic
  ret void
}

; expect RAT_ATOMIC_ADD_NORET: evergreen ni cayman
; expect BUILD_X: evergreen ni cayman
define void @global_add(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw add ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; expect LDS_ADD_RET: evergreen ni cayman
define i32 @local_add(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw add ptr addrspace(3) %p, i32 %v monotonic
  ret i32 %r
}

; expect LDS_ADD: evergreen ni cayman
define void @local_add_unused(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw add ptr addrspace(3) %p, i32 %v monotonic
  ret void
}

; expect RAT_ATOMIC_SUB_NORET: evergreen ni cayman
define void @global_sub(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw sub ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; expect LDS_SUB_RET: evergreen ni cayman
define i32 @local_sub(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw sub ptr addrspace(3) %p, i32 %v monotonic
  ret i32 %r
}

; expect LDS_SUB: evergreen ni cayman
define void @local_sub_unused(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw sub ptr addrspace(3) %p, i32 %v monotonic
  ret void
}

; expect RAT_ATOMIC_AND_NORET: evergreen ni cayman
define void @global_and(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw and ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; expect LDS_AND_RET: evergreen ni cayman
define i32 @local_and(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw and ptr addrspace(3) %p, i32 %v monotonic
  ret i32 %r
}

; expect LDS_AND: evergreen ni cayman
define void @local_and_unused(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw and ptr addrspace(3) %p, i32 %v monotonic
  ret void
}

; expect RAT_ATOMIC_OR_NORET: evergreen ni cayman
define void @global_or(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw or ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; expect LDS_OR_RET: evergreen ni cayman
define i32 @local_or(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw or ptr addrspace(3) %p, i32 %v monotonic
  ret i32 %r
}

; expect LDS_OR: evergreen ni cayman
define void @local_or_unused(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw or ptr addrspace(3) %p, i32 %v monotonic
  ret void
}

; expect RAT_ATOMIC_XOR_NORET: evergreen ni cayman
define void @global_xor(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw xor ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; expect LDS_XOR_RET: evergreen ni cayman
define i32 @local_xor(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw xor ptr addrspace(3) %p, i32 %v monotonic
  ret i32 %r
}

; expect LDS_XOR: evergreen ni cayman
define void @local_xor_unused(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw xor ptr addrspace(3) %p, i32 %v monotonic
  ret void
}

; expect RAT_ATOMIC_MIN_INT_NORET: evergreen ni cayman
define void @global_min(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw min ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; expect LDS_MIN_INT_RET: evergreen ni cayman
define i32 @local_min(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw min ptr addrspace(3) %p, i32 %v monotonic
  ret i32 %r
}

; expect LDS_MIN_INT: evergreen ni cayman
define void @local_min_unused(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw min ptr addrspace(3) %p, i32 %v monotonic
  ret void
}

; expect RAT_ATOMIC_MAX_INT_NORET: evergreen ni cayman
define void @global_max(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw max ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; expect LDS_MAX_INT_RET: evergreen ni cayman
define i32 @local_max(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw max ptr addrspace(3) %p, i32 %v monotonic
  ret i32 %r
}

; expect LDS_MAX_INT: evergreen ni cayman
define void @local_max_unused(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw max ptr addrspace(3) %p, i32 %v monotonic
  ret void
}

; expect RAT_ATOMIC_MIN_UINT_NORET: evergreen ni cayman
define void @global_umin(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw umin ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; expect LDS_MIN_UINT_RET: evergreen ni cayman
define i32 @local_umin(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw umin ptr addrspace(3) %p, i32 %v monotonic
  ret i32 %r
}

; expect LDS_MIN_UINT: evergreen ni cayman
define void @local_umin_unused(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw umin ptr addrspace(3) %p, i32 %v monotonic
  ret void
}

; expect RAT_ATOMIC_MAX_UINT_NORET: evergreen ni cayman
define void @global_umax(ptr addrspace(1) %p, i32 %v) {
  %r = atomicrmw umax ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; expect LDS_MAX_UINT_RET: evergreen ni cayman
define i32 @local_umax(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw umax ptr addrspace(3) %p, i32 %v monotonic
  ret i32 %r
}

; expect LDS_MAX_UINT: evergreen ni cayman
define void @local_umax_unused(ptr addrspace(3) %p, i32 %v) {
  %r = atomicrmw umax ptr addrspace(3) %p, i32 %v monotonic
  ret void
}

; expect RAT_ATOMIC_CMPXCHG_INT_NORET: evergreen ni cayman
; expect BUILD_XZW: evergreen ni cayman
define void @global_cmpxchg(ptr addrspace(1) %p, i32 %a, i32 %b) {
  %r = cmpxchg ptr addrspace(1) %p, i32 %a, i32 %b monotonic monotonic
  ret void
}

; expect LDS_CMPST_RET: evergreen ni cayman
define i32 @local_cmpxchg(ptr addrspace(3) %p, i32 %a, i32 %b) {
  %x = cmpxchg ptr addrspace(3) %p, i32 %a, i32 %b monotonic monotonic
  %r = extractvalue { i32, i1 } %x, 0
  ret i32 %r
}

; expect GROUP_BARRIER: evergreen ni cayman
define void @barrier() {
  call void @llvm.r600.group.barrier()
  ret void
}

; expect RELEASE_FENCE: all
define void @release() {
  fence release
  ret void
}

; expect GROUP_FENCE: all
define void @group_fence() {
  fence syncscope("workgroup") seq_cst
  ret void
}

; expect LOCAL_FENCE: all
define void @local_fence() {
  call void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 1, i32 5, i32 2)
  ret void
}

; expect TRAP: all
define void @trap() {
  call void @llvm.trap()
  unreachable
}

; expect BUILD_XY: all
define <2 x i32> @pair(i32 %a, i32 %b) {
  %x = insertelement <2 x i32> poison, i32 %a, i32 0
  %r = insertelement <2 x i32> %x, i32 %b, i32 1
  ret <2 x i32> %r
}

declare void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32, i32, i32)
