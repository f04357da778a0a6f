; Integer arithmetic.
; Each `expect` line names an instruction and all the generations that select it.
target triple = "r600--"

; expect ADD_INT: all
define i32 @add(i32 %a, i32 %b) {
  %r = add i32 %a, %b
  ret i32 %r
}

; expect SUB_INT: all
define i32 @sub(i32 %a, i32 %b) {
  %r = sub i32 %a, %b
  ret i32 %r
}

; expect AND_INT: all
define i32 @and(i32 %a, i32 %b) {
  %r = and i32 %a, %b
  ret i32 %r
}

; expect OR_INT: all
define i32 @or(i32 %a, i32 %b) {
  %r = or i32 %a, %b
  ret i32 %r
}

; expect XOR_INT: all
define i32 @xor(i32 %a, i32 %b) {
  %r = xor i32 %a, %b
  ret i32 %r
}

; expect LSHL_r600: r600 r700
; expect LSHL_eg: evergreen ni cayman
define i32 @shl(i32 %a, i32 %b) {
  %r = shl i32 %a, %b
  ret i32 %r
}

; expect LSHR_r600: r600 r700
; expect LSHR_eg: evergreen ni cayman
define i32 @lshr(i32 %a, i32 %b) {
  %r = lshr i32 %a, %b
  ret i32 %r
}

; expect ASHR_r600: r600 r700
; expect ASHR_eg: evergreen ni cayman
define i32 @ashr(i32 %a, i32 %b) {
  %r = ashr i32 %a, %b
  ret i32 %r
}

; expect MULLO_INT_r600: r600 r700
; expect MULLO_INT_eg: evergreen ni
; expect MULLO_INT_cm: cayman
define i32 @mul(i32 %a, i32 %b) {
  %r = mul i32 %a, %b
  ret i32 %r
}

; expect RECIP_UINT_r600: r600 r700
; expect RECIP_UINT_eg: evergreen ni
; expect RECIP_IEEE_cm: cayman
define i32 @udiv(i32 %a, i32 %b) {
  %r = udiv i32 %a, %b
  ret i32 %r
}

; expect NOT_INT: all
define i32 @not(i32 %a) {
  %r = xor i32 %a, -1
  ret i32 %r
}

; expect MOV: all
define i32 @constant() {
  %r = add i32 40, 2
  ret i32 %r
}

; expect MAX_INT: all
define i32 @smax(i32 %a, i32 %b) {
  %r = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  ret i32 %r
}

; expect MIN_INT: all
define i32 @smin(i32 %a, i32 %b) {
  %r = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  ret i32 %r
}

; expect MAX_UINT: all
define i32 @umax(i32 %a, i32 %b) {
  %r = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  ret i32 %r
}

; expect MIN_UINT: all
define i32 @umin(i32 %a, i32 %b) {
  %r = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  ret i32 %r
}

; expect MULHI_INT_r600: r600 r700
; expect MULHI_INT_eg: evergreen ni
; expect MULHI_INT_cm: cayman
define i32 @mulhs(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %p = mul i64 %x, %y
  %h = lshr i64 %p, 32
  %r = trunc i64 %h to i32
  ret i32 %r
}

; expect MULHI_UINT_r600: r600 r700
; expect MULHI_UINT_eg: evergreen ni
; expect MULHI_UINT_cm: cayman
define i32 @mulhu(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %p = mul i64 %x, %y
  %h = lshr i64 %p, 32
  %r = trunc i64 %h to i32
  ret i32 %r
}

; expect MUL_UINT24_eg: evergreen ni cayman
define i32 @mul_u24(i32 %a, i32 %b) {
  %s = lshr i32 %a, 8
  %t = lshr i32 %b, 8
  %r = mul i32 %s, %t
  ret i32 %r
}

; expect MULADD_UINT24_eg: evergreen ni cayman
define i32 @mad_u24(i32 %a, i32 %b, i32 %c) {
  %s = lshr i32 %a, 8
  %t = lshr i32 %b, 8
  %p = mul i32 %s, %t
  %r = add i32 %c, %p
  ret i32 %r
}

; expect MULHI_UINT24_eg: evergreen ni
; expect MULHI_UINT_cm24: cayman
define i32 @mulhi_u24(i32 %a, i32 %b) {
  %s = lshr i32 %a, 8
  %t = lshr i32 %b, 8
  %x = zext i32 %s to i64
  %y = zext i32 %t to i64
  %p = mul i64 %x, %y
  %h = lshr i64 %p, 32
  %r = trunc i64 %h to i32
  ret i32 %r
}

; expect MUL_UINT24_eg: evergreen ni cayman
define i32 @intrinsic_mul_u24(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.mul.u24.i32(i32 %a, i32 %b)
  ret i32 %r
}

; expect MULADD_UINT24_eg: evergreen ni cayman
define i32 @intrinsic_mad_u24(i32 %a, i32 %b, i32 %c) {
  %p = call i32 @llvm.amdgcn.mul.u24.i32(i32 %a, i32 %b)
  %r = add i32 %p, %c
  ret i32 %r
}

; expect MULHI_UINT24_eg: evergreen ni
; expect MULHI_UINT_cm24: cayman
define i32 @intrinsic_mulhi_u24(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.mulhi.u24(i32 %a, i32 %b)
  ret i32 %r
}

; expect MUL_INT24_cm: cayman
define i32 @mul_i24(i32 %a, i32 %b) {
  %s = ashr i32 %a, 8
  %t = ashr i32 %b, 8
  %r = mul i32 %s, %t
  ret i32 %r
}

; expect MULADD_INT24_cm: cayman
define i32 @mad_i24(i32 %a, i32 %b, i32 %c) {
  %s = ashr i32 %a, 8
  %t = ashr i32 %b, 8
  %p = mul i32 %s, %t
  %r = add i32 %c, %p
  ret i32 %r
}

; expect MULHI_INT_cm24: cayman
define i32 @mulhi_i24(i32 %a, i32 %b) {
  %s = ashr i32 %a, 8
  %t = ashr i32 %b, 8
  %x = sext i32 %s to i64
  %y = sext i32 %t to i64
  %p = mul i64 %x, %y
  %h = lshr i64 %p, 32
  %r = trunc i64 %h to i32
  ret i32 %r
}

; expect MUL_INT24_cm: cayman
define i32 @intrinsic_mul_i24(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.mul.i24.i32(i32 %a, i32 %b)
  ret i32 %r
}

; expect MULADD_INT24_cm: cayman
define i32 @intrinsic_mad_i24(i32 %a, i32 %b, i32 %c) {
  %p = call i32 @llvm.amdgcn.mul.i24.i32(i32 %a, i32 %b)
  %r = add i32 %p, %c
  ret i32 %r
}

; expect MULHI_INT_cm24: cayman
define i32 @intrinsic_mulhi_i24(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.mulhi.i24(i32 %a, i32 %b)
  ret i32 %r
}

; expect ADDC_UINT: evergreen ni cayman
define i32 @carry(i32 %a, i32 %b) {
  %s = add i32 %a, %b
  %o = icmp ult i32 %s, %a
  %r = zext i1 %o to i32
  ret i32 %r
}

; expect SUBB_UINT: evergreen ni cayman
define i32 @borrow(i32 %a, i32 %b) {
  %o = icmp ult i32 %a, %b
  %r = zext i1 %o to i32
  ret i32 %r
}
