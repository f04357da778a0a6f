; Bit fields and counts.
; Each `expect` line names an instruction and all the generations that select it.
target triple = "r600--"

; expect BFE_UINT_eg: evergreen ni cayman
define i32 @field(i32 %a, i32 %b) {
  %s = lshr i32 %a, %b
  %r = and i32 %s, 255
  ret i32 %r
}

; expect BFE_UINT_eg: evergreen ni cayman
define i32 @field_with_two_literals(i32 %a) {
  %s = lshr i32 %a, 5
  %r = and i32 %s, 255
  ret i32 %r
}

; expect BFE_UINT_eg: evergreen ni cayman
define i32 @mask_by_decrement(i32 %a, i32 %b) {
  %s = shl i32 1, %b
  %m = add i32 %s, -1
  %r = and i32 %a, %m
  ret i32 %r
}

; expect BFE_UINT_eg: evergreen ni cayman
define i32 @mask_by_complement(i32 %a, i32 %b) {
  %s = shl i32 -1, %b
  %m = xor i32 %s, -1
  %r = and i32 %m, %a
  ret i32 %r
}

; expect BFE_UINT_eg: evergreen ni cayman
define i32 @shift_pair(i32 %a, i32 %b) {
  %w = and i32 %b, 31
  %n = sub i32 32, %w
  %s = shl i32 %a, %n
  %r = lshr i32 %s, %n
  ret i32 %r
}

; expect BFE_UINT_eg: none
define i32 @shift_pair_that_may_be_32_wide(i32 %a, i32 %b) {
  %n = sub i32 32, %b
  %s = shl i32 %a, %n
  %r = lshr i32 %s, %n
  ret i32 %r
}

; expect BFE_INT_eg: evergreen ni cayman
define i32 @signed_shift_pair(i32 %a, i32 %b) {
  %w = and i32 %b, 31
  %n = sub i32 32, %w
  %s = shl i32 %a, %n
  %r = ashr i32 %s, %n
  ret i32 %r
}

; expect BFE_INT_eg: none
define i32 @signed_shift_pair_that_may_be_32_wide(i32 %a, i32 %b) {
  %n = sub i32 32, %b
  %s = shl i32 %a, %n
  %r = ashr i32 %s, %n
  ret i32 %r
}

; expect BFE_UINT_eg: evergreen ni cayman
define i32 @mask_by_shift(i32 %a, i32 %b) {
  %w = and i32 %b, 31
  %n = sub i32 32, %w
  %m = lshr i32 -1, %n
  %r = and i32 %a, %m
  ret i32 %r
}

; expect BFE_UINT_eg: none
define i32 @mask_by_shift_that_may_be_32_wide(i32 %a, i32 %b) {
  %n = sub i32 32, %b
  %m = lshr i32 -1, %n
  %r = and i32 %a, %m
  ret i32 %r
}

; expect BFE_INT_eg: evergreen ni cayman
define i32 @sign_extend_i1(i32 %a) {
  %t = trunc i32 %a to i1
  %r = sext i1 %t to i32
  ret i32 %r
}

; expect BFE_INT_eg: evergreen ni cayman
define i32 @sign_extend_i8(i32 %a) {
  %t = trunc i32 %a to i8
  %r = sext i8 %t to i32
  ret i32 %r
}

; expect BFE_INT_eg: evergreen ni cayman
define i32 @sign_extend_i16(i32 %a) {
  %t = trunc i32 %a to i16
  %r = sext i16 %t to i32
  ret i32 %r
}

; expect BFE_UINT_eg: evergreen ni cayman
define i32 @ubfe(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; expect BFE_INT_eg: evergreen ni cayman
define i32 @sbfe(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sbfe.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; expect BFM_INT_eg: evergreen ni cayman
define i32 @mask(i32 %a, i32 %b) {
  %s = shl i32 1, %a
  %m = add i32 %s, -1
  %r = shl i32 %m, %b
  ret i32 %r
}

; expect BFI_INT_eg: evergreen ni cayman
define i32 @blend_i32(i32 %a, i32 %b, i32 %c) {
  %n = xor i32 %a, -1
  %x = and i32 %b, %a
  %y = and i32 %n, %c
  %r = or i32 %y, %x
  ret i32 %r
}

; expect BFI_INT_eg: evergreen ni cayman
define i32 @blend_by_xor_i32(i32 %a, i32 %b, i32 %c) {
  %x = xor i32 %b, %c
  %y = and i32 %x, %a
  %r = xor i32 %c, %y
  ret i32 %r
}

; expect BFI_INT_eg: evergreen ni cayman
define i32 @majority_i32(i32 %a, i32 %b, i32 %c) {
  %x = and i32 %a, %c
  %o = or i32 %c, %a
  %y = and i32 %b, %o
  %r = or i32 %x, %y
  ret i32 %r
}

; expect BFI_INT_eg: evergreen ni cayman
define void @blend_i64(ptr addrspace(1) %out, i64 %a, i64 %b, i64 %c) {
  %n = xor i64 %a, -1
  %x = and i64 %b, %a
  %y = and i64 %n, %c
  %r = or i64 %y, %x
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; expect BFI_INT_eg: evergreen ni cayman
define void @blend_by_xor_i64(ptr addrspace(1) %out, i64 %a, i64 %b, i64 %c) {
  %x = xor i64 %b, %c
  %y = and i64 %x, %a
  %r = xor i64 %c, %y
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; expect BFI_INT_eg: evergreen ni cayman
define void @majority_i64(ptr addrspace(1) %out, i64 %a, i64 %b, i64 %c) {
  %x = and i64 %a, %c
  %o = or i64 %c, %a
  %y = and i64 %b, %o
  %r = or i64 %x, %y
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; expect BFI_INT_eg: evergreen ni cayman
define float @copysign(float %a, float %b) {
  %r = call float @llvm.copysign.f32(float %a, float %b)
  ret float %r
}

; expect BIT_ALIGN_INT_eg: evergreen ni cayman
define i32 @funnel(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.fshr.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}

; expect BIT_ALIGN_INT_eg: evergreen ni cayman
define i32 @rotate(i32 %a, i32 %b) {
  %r = call i32 @llvm.fshr.i32(i32 %a, i32 %a, i32 %b)
  ret i32 %r
}

; expect BCNT_INT: evergreen ni cayman
define i32 @ctpop(i32 %a) {
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %r
}

; expect FFBH_UINT: evergreen ni cayman
define i32 @ctlz(i32 %a) {
  %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  ret i32 %r
}

; expect FFBH_UINT: evergreen ni cayman
define i32 @ctlz_of_nonzero(i32 %a) {
  %r = call i32 @llvm.ctlz.i32(i32 %a, i1 true)
  ret i32 %r
}

; expect FFBL_INT: evergreen ni cayman
define i32 @cttz(i32 %a) {
  %r = call i32 @llvm.cttz.i32(i32 %a, i1 false)
  ret i32 %r
}

; expect FFBL_INT: evergreen ni cayman
define i32 @cttz_of_nonzero(i32 %a) {
  %r = call i32 @llvm.cttz.i32(i32 %a, i1 true)
  ret i32 %r
}

; expect BFI_INT_eg: evergreen ni cayman
define void @copysign_double(ptr addrspace(1) %out, double %a, double %b) {
  %r = call double @llvm.copysign.f64(double %a, double %b)
  store double %r, ptr addrspace(1) %out
  ret void
}
