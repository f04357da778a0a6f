; Each idiom becomes few instructions, and keeps its value.
target triple = "r600--"

;--- Algebraic identities

; run u32:9 u32:4 => 9
; emits 0 ADD
; emits 0 SUB
; emits 0 XOR
; emits 0 MUL
define i32 @identities(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %back = sub i32 %sum, %y
  %once = mul i32 %back, 1
  %mixed = xor i32 %once, %y
  %r = xor i32 %y, %mixed
  ret i32 %r
}

; run u32:9 => 152
; emits 1 ADD_INT
; emits 1 LSHL
; emits 0 MULLO
define i32 @constants_merge(i32 %x) {
  %a = add i32 %x, 3
  %b = mul i32 %a, 4
  %c = add i32 %b, 28
  %r = shl i32 %c, 1
  ret i32 %r
}

;--- Chains of extensions and truncations

; run u32:0x12345680 => 65408
; emits 1 BFE_INT
; emits 1 AND_INT
define i32 @widths(i32 %x) {
  %a = trunc i32 %x to i16
  %b = trunc i16 %a to i8
  %c = sext i8 %b to i64
  %d = trunc i64 %c to i16
  %r = zext i16 %d to i32
  ret i32 %r
}

; Known bits and sign bits show that the second extension changes nothing.
; run u32:0xf2345680 => 242
; emits 0 AND_INT
define i32 @known_bits(i32 %x) {
  %top = lshr i32 %x, 24
  %byte = trunc i32 %top to i8
  %r = zext i8 %byte to i32
  ret i32 %r
}

; run u32:0xf2345680 => 4294967282
; emits 1 ASHR
; emits 0 LSHL
; emits 0 BFE
define i32 @sign_bits(i32 %x) {
  %top = ashr i32 %x, 24
  %half = trunc i32 %top to i16
  %r = sext i16 %half to i32
  ret i32 %r
}

;--- Compares and selects

; run i32:-3 i32:2 => 2
; emits 1 MAX_INT
; emits 0 SET
define i32 @maximum(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  %r = select i1 %less, i32 %b, i32 %a
  ret i32 %r
}

; run i32:0 u32:5 u32:6 => 5
; run i32:-1 u32:5 u32:6 => 6
; emits 1 CNDGE_INT
; emits 0 SET
define i32 @sign_test(i32 %x, i32 %a, i32 %b) {
  %positive = icmp sgt i32 %x, -1
  %r = select i1 %positive, i32 %a, i32 %b
  ret i32 %r
}

; run u32:0xffffffff u32:5 u32:6 => 5
; emits 0 CND
; emits 0 SET
define i32 @known_answer(i32 %x, i32 %a, i32 %b) {
  %byte = and i32 %x, 255
  %small = icmp ult i32 %byte, 256
  %r = select i1 %small, i32 %a, i32 %b
  ret i32 %r
}

;--- Factors of 24 bits

; run u32:0xffffffff u32:0xffffffff u32:1 => 4278189826
; emits 1 MULADD_UINT24
; emits 0 MULLO
define i32 @small_factors(i32 %a, i32 %b, i32 %c) {
  %x = lshr i32 %a, 8
  %y = and i32 %b, 255
  %product = mul i32 %x, %y
  %r = add i32 %product, %c
  ret i32 %r
}

; run u32:0xffffffff u32:3 => 100663293
; emits 1 MULLO_INT
define i32 @factor_of_25_bits(i32 %a, i32 %b) {
  %x = lshr i32 %a, 7
  %y = and i32 %b, 255
  %r = mul i32 %x, %y
  ret i32 %r
}

;--- Bit fields

; run u32:0x12345678 => 86
; emits 1 BFE_UINT
define i32 @field(i32 %x) {
  %top = shl i32 %x, 16
  %r = lshr i32 %top, 24
  ret i32 %r
}

; run u32:0xff00 u32:0x1234 u32:0xabcd => 4813
; emits 1 BFI_INT
; emits 0 AND_INT
define i32 @blend(i32 %mask, i32 %a, i32 %b) {
  %others = xor i32 %mask, -1
  %from_a = and i32 %a, %mask
  %from_b = and i32 %others, %b
  %r = or i32 %from_b, %from_a
  ret i32 %r
}

; run u32:0x12345678 => 878082066
; emits 1 BIT_ALIGN_INT
define i32 @rotate(i32 %x) {
  %left = shl i32 %x, 8
  %right = lshr i32 %x, 24
  %r = or i32 %left, %right
  ret i32 %r
}

;--- Multiply-add

; run f32:2 f32:3 f32:10 => 4.0
; emits 1 MULADD_IEEE
; emits 0 ADD
define float @contracted(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %r = fsub contract float %c, %product
  ret float %r
}

; Without permission the product is rounded: fused, this would be 2^-24.
; run f32:0x3f800800 f32:0x3f800800 f32:0xbf801000 => 0.0
; emits 0 FMA
define float @not_fused(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %r = fadd float %product, %c
  ret float %r
}
