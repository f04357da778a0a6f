target triple = "spir64"

; run f32:1e-40 f32:1e-40 => 1.0
; run f32:0 f32:1e-40 => 0.0
define float @tiny_divisor(float %a, float %b) {
  %r = fdiv float %a, %b, !fpmath !0
  ret float %r
}

; run u32:0x80000001 u32:0x80000002 => 2147483651
define i32 @kept(float %a, float %b) {
  %sum = fadd float %a, %b
  %r = bitcast float %sum to i32
  ret i32 %r
}

; run u32:0x80000001 u32:0x80000002 => 2147483648
; run u32:0x00c00000 u32:0x80800000 => 0
; run u32:0x00800000 u32:0x00000001 => 8388608
define i32 @signed_zero(float %a, float %b) "denormal-fp-math"="preserve-sign" {
  %sum = fadd float %a, %b
  %r = bitcast float %sum to i32
  ret i32 %r
}

; run u32:0x80c00000 u32:0x00800000 => 0
define i32 @positive_zero(float %a, float %b) #0 {
  %sum = fadd float %a, %b
  %r = bitcast float %sum to i32
  ret i32 %r
}

; run u32:1 => 1
define i32 @is_zero(float %a) #0 {
  %is = fcmp oeq float %a, 0.0
  %r = zext i1 %is to i32
  ret i32 %r
}

attributes #0 = { "denormal-fp-math-f32"="positive-zero,preserve-sign" }
!0 = !{float 2.5}
