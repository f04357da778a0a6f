; Faults that other selectors have shipped.
target triple = "r600--"

;--- An addition with carry, each result live or dead

; run u32:4294967295 u32:3 => [2,1]
; run u32:4 u32:3 => [7,0]
define { i32, i1 } @sum_and_carry(i32 %a, i32 %b) {
  %both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  ret { i32, i1 } %both
}

; run u32:4294967295 u32:3 => 2
; emits 0 SETGT
; emits 0 ADDC
define i32 @sum_alone(i32 %a, i32 %b) {
  %both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %sum = extractvalue { i32, i1 } %both, 0
  ret i32 %sum
}

; run u32:4294967295 u32:3 => 1
; run u32:4294967295 u32:0 => 0
; emits 1 ADDC_UINT
; emits 0 ADD_INT
define i32 @carry_alone(i32 %a, i32 %b) {
  %both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %carry = extractvalue { i32, i1 } %both, 1
  %r = zext i1 %carry to i32
  ret i32 %r
}

; run u32:4294967295 u32:3 => 3
; emits 0 ADD
define i32 @neither(i32 %a, i32 %b) {
  %both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  ret i32 %b
}

;--- A field of 32 bits is the input, though the hardware reads five bits of the width

; run u32:0x89abcdef u32:32 => 2309737967
; run u32:0x89abcdef u32:8 => 239
define i32 @field_by_shifts(i32 %x, i32 %width) {
  %rest = sub i32 32, %width
  %top = shl i32 %x, %rest
  %r = lshr i32 %top, %rest
  ret i32 %r
}

; run u32:0x89abcdef u32:32 => 2309737967
; run u32:0x89abcdef u32:8 => 4294967279
define i32 @signed_field_by_shifts(i32 %x, i32 %width) {
  %rest = sub i32 32, %width
  %top = shl i32 %x, %rest
  %r = ashr i32 %top, %rest
  ret i32 %r
}

; run u32:0x89abcdef u32:32 => 2309737967
; run u32:0x89abcdef u32:8 => 239
define i32 @field_by_mask(i32 %x, i32 %width) {
  %rest = sub i32 32, %width
  %mask = lshr i32 -1, %rest
  %r = and i32 %x, %mask
  ret i32 %r
}

; run u32:0x89abcdef u32:0 => 2309737967
define i32 @field_by_constant_mask(i32 %x, i32 %offset) {
  %low = lshr i32 %x, %offset
  %r = and i32 %low, -1
  ret i32 %r
}

;--- The high half of all ones squared is 0xfffffffe

; run u32:0xffffffff => 4294967294
define i32 @high_half_of_a_square(i32 %x) {
  %wide = zext i32 %x to i64
  %square = mul i64 %wide, %wide
  %high = lshr i64 %square, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}

; run u32:0xffffffff => 4294967294
define i32 @high_half_by_a_constant(i32 %x) {
  %wide = zext i32 %x to i64
  %square = mul i64 %wide, 4294967295
  %high = lshr i64 %square, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}

;--- A strict user keeps the sign of zero, whichever of two equal nodes comes first

; run f32:-0.0 => 0.0
define float @loose_then_strict(float %x) {
  %loose = fadd nsz float %x, 0.0
  %strict = fadd float %x, 0.0
  %size = call float @llvm.fabs.f32(float %loose)
  %r = call float @llvm.copysign.f32(float %size, float %strict)
  ret float %r
}

; run f32:-0.0 => 0.0
define float @strict_then_loose(float %x) {
  %strict = fadd float 0.0, %x
  %loose = fadd nsz float %x, 0.0
  %size = call float @llvm.fabs.f32(float %loose)
  %r = call float @llvm.copysign.f32(float %size, float %strict)
  ret float %r
}

; run f32:-1.0 f32:0.0 => 0.0
define float @one_product_two_users(float %x, float %y) {
  %product = fmul float %x, %y
  %loose = fadd fast float %product, 0.0
  %strict = fadd float %product, 0.0
  %size = call float @llvm.fabs.f32(float %loose)
  %r = call float @llvm.copysign.f32(float %size, float %strict)
  ret float %r
}
