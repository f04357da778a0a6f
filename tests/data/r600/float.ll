; Float arithmetic and conversions.
; Each `expect` line names an instruction and all the generations that select it.
target triple = "r600--"

; expect ADD: all
define float @fadd(float %a, float %b) {
  %r = fadd float %a, %b
  ret float %r
}

; expect MUL_IEEE: all
define float @fmul(float %a, float %b) {
  %r = fmul float %a, %b
  ret float %r
}

; expect MOV: all
define float @fneg(float %a) {
  %r = fneg float %a
  ret float %r
}

; expect MOV: all
define float @constant() {
  %r = fadd float 1.0, 2.0
  ret float %r
}

; expect MOV: all
define float @fabs(float %a) {
  %r = call float @llvm.fabs.f32(float %a)
  ret float %r
}

; expect MAX_DX10: all
define float @maxnum(float %a, float %b) {
  %r = call float @llvm.maxnum.f32(float %a, float %b)
  ret float %r
}

; expect MIN_DX10: all
define float @minnum(float %a, float %b) {
  %r = call float @llvm.minnum.f32(float %a, float %b)
  ret float %r
}

; expect FLOOR: all
define float @floor(float %a) {
  %r = call float @llvm.floor.f32(float %a)
  ret float %r
}

; expect CEIL: all
define float @ceil(float %a) {
  %r = call float @llvm.ceil.f32(float %a)
  ret float %r
}

; expect TRUNC: all
define float @trunc(float %a) {
  %r = call float @llvm.trunc.f32(float %a)
  ret float %r
}

; expect RNDNE: all
define float @roundeven(float %a) {
  %r = call float @llvm.roundeven.f32(float %a)
  ret float %r
}

; expect MULADD_IEEE_r600: r600 r700
; expect MULADD_IEEE_eg: evergreen ni cayman
define float @fmuladd(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

; expect FMA_eg: fma
define float @fma(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

; expect FRACT: all
define float @amdgcn_fract(float %a) {
  %r = call float @llvm.amdgcn.fract.f32(float %a)
  ret float %r
}

; expect MULADD_IEEE_r600: r600 r700
; expect MULADD_IEEE_eg: evergreen ni cayman
define float @amdgcn_fmad_ftz(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.fmad.ftz.f32(float %a, float %b, float %c)
  ret float %r
}

; expect RECIP_IEEE_r600: r600 r700
; expect RECIP_IEEE_eg: evergreen ni
; expect RECIP_IEEE_cm: cayman
define float @amdgcn_rcp(float %a) {
  %r = call float @llvm.amdgcn.rcp.f32(float %a)
  ret float %r
}

; expect RECIPSQRT_IEEE_r600: r600 r700
; expect RECIPSQRT_IEEE_eg: evergreen ni
; expect RECIPSQRT_IEEE_cm: cayman
define float @amdgcn_rsq(float %a) {
  %r = call float @llvm.amdgcn.rsq.f32(float %a)
  ret float %r
}

; expect RECIPSQRT_CLAMPED_r600: r600 r700
; expect RECIPSQRT_CLAMPED_eg: evergreen ni
; expect RECIPSQRT_CLAMPED_cm: cayman
define float @amdgcn_rsq_clamp(float %a) {
  %r = call float @llvm.amdgcn.rsq.clamp.f32(float %a)
  ret float %r
}

; expect RECIPSQRT_CLAMPED_r600: r600 r700
; expect RECIPSQRT_CLAMPED_eg: evergreen ni
; expect RECIPSQRT_CLAMPED_cm: cayman
define float @r600_recipsqrt_clamped(float %a) {
  %r = call float @llvm.r600.recipsqrt.clamped.f32(float %a)
  ret float %r
}

; expect EXP_IEEE_r600: r600 r700
; expect EXP_IEEE_eg: evergreen ni
; expect EXP_IEEE_cm: cayman
define float @amdgcn_exp2(float %a) {
  %r = call float @llvm.amdgcn.exp2.f32(float %a)
  ret float %r
}

; expect LOG_IEEE_r600: r600 r700
; expect LOG_IEEE_eg: evergreen ni
; expect LOG_IEEE_cm: cayman
define float @amdgcn_log(float %a) {
  %r = call float @llvm.amdgcn.log.f32(float %a)
  ret float %r
}

; expect EXP_IEEE_r600: r600 r700
; expect EXP_IEEE_eg: evergreen ni
; expect EXP_IEEE_cm: cayman
define float @exp2(float %a) {
  %r = call afn float @llvm.exp2.f32(float %a)
  ret float %r
}

; expect LOG_IEEE_r600: r600 r700
; expect LOG_IEEE_eg: evergreen ni
; expect LOG_IEEE_cm: cayman
define float @log2(float %a) {
  %r = call afn float @llvm.log2.f32(float %a)
  ret float %r
}

; expect RECIPSQRT_IEEE_r600: r600 r700
; expect RECIPSQRT_IEEE_eg: evergreen ni
; expect RECIPSQRT_IEEE_cm: cayman
; expect RECIP_IEEE_r600: r600 r700
; expect RECIP_IEEE_eg: evergreen ni
; expect RECIP_IEEE_cm: cayman
define float @sqrt(float %a) {
  %r = call afn float @llvm.sqrt.f32(float %a)
  ret float %r
}

; expect SIN_r600: r600
; expect SIN_r700: r700
; expect SIN_eg: evergreen ni
; expect SIN_cm: cayman
define float @sin(float %a) {
  %r = call afn float @llvm.sin.f32(float %a)
  ret float %r
}

; expect COS_r600: r600
; expect COS_r700: r700
; expect COS_eg: evergreen ni
; expect COS_cm: cayman
define float @cos(float %a) {
  %r = call afn float @llvm.cos.f32(float %a)
  ret float %r
}

; expect EXP_IEEE_r600: r600 r700
; expect EXP_IEEE_eg: evergreen ni
; expect EXP_IEEE_cm: cayman
; expect LOG_IEEE_r600: r600 r700
; expect LOG_IEEE_eg: evergreen ni
; expect LOG_IEEE_cm: cayman
define float @pow(float %a, float %b) {
  %r = call afn float @llvm.pow.f32(float %a, float %b)
  ret float %r
}

; expect RECIP_IEEE_r600: r600 r700
; expect RECIP_IEEE_eg: evergreen ni
; expect RECIP_IEEE_cm: cayman
; expect MUL_IEEE: none
define float @reciprocal(float %a) {
  %r = fdiv afn float 1.0, %a
  ret float %r
}

; expect RECIP_IEEE_r600: r600 r700
; expect RECIP_IEEE_eg: evergreen ni
; expect RECIP_IEEE_cm: cayman
; expect MUL_IEEE: all
define float @fdiv(float %a, float %b) {
  %r = fdiv afn float %a, %b
  ret float %r
}

; expect MULADD_IEEE_r600: r600 r700
; expect MULADD_IEEE_eg: evergreen ni cayman
define float @product_and_sum(float %a, float %b, float %c) {
  %p = fmul float %a, %b
  %r = fsub float %c, %p
  ret float %r
}

; expect FRACT: all
define float @fraction(float %a) {
  %f = call float @llvm.floor.f32(float %a)
  %r = fsub float %a, %f
  ret float %r
}

; expect MAX: all
define float @legacy_max(float %a, float %b) {
  %c = fcmp oge float %a, %b
  %r = select i1 %c, float %a, float %b
  ret float %r
}

; expect MIN: all
define float @legacy_min(float %a, float %b) {
  %c = fcmp olt float %a, %b
  %r = select i1 %c, float %a, float %b
  ret float %r
}

; expect ADD: all
; expect MAX_DX10: none
define float @clamp(float %a, float %b) {
  %s = fadd float %a, %b
  %m = call float @llvm.maxnum.f32(float %s, float 0.0)
  %r = call float @llvm.minnum.f32(float %m, float 1.0)
  ret float %r
}

; expect FLT_TO_INT_r600: r600 r700
; expect FLT_TO_INT_eg: evergreen ni cayman
; expect TRUNC: evergreen ni cayman
define i32 @fptosi(float %a) {
  %r = fptosi float %a to i32
  ret i32 %r
}

; expect FLT_TO_UINT_r600: r600 r700
; expect FLT_TO_UINT_eg: evergreen ni cayman
; expect TRUNC: evergreen ni cayman
define i32 @fptoui(float %a) {
  %r = fptoui float %a to i32
  ret i32 %r
}

; expect INT_TO_FLT_r600: r600 r700
; expect INT_TO_FLT_eg: evergreen ni cayman
define float @sitofp(i32 %a) {
  %r = sitofp i32 %a to float
  ret float %r
}

; expect UINT_TO_FLT_r600: r600 r700
; expect UINT_TO_FLT_eg: evergreen ni cayman
define float @uitofp(i32 %a) {
  %r = uitofp i32 %a to float
  ret float %r
}

; expect FLT32_TO_FLT16: evergreen ni cayman
define i32 @to_half(float %a) {
  %h = fptrunc float %a to half
  %b = bitcast half %h to i16
  %r = zext i16 %b to i32
  ret i32 %r
}

; expect FLT16_TO_FLT32: evergreen ni cayman
define float @from_half(half %a) {
  %r = fpext half %a to float
  ret float %r
}

; expect MUL: all
define float @legacy_product(float %a, float %b) {
  %r = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  ret float %r
}
