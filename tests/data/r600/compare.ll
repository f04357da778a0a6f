; Comparisons, choices and branches.
; Each `expect` line names an instruction and all the generations that select it.
target triple = "r600--"

; expect SETE_INT: all
define i32 @icmp_eq(i32 %a, i32 %b) {
  %c = icmp eq i32 %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; expect SETNE_INT: all
define i32 @icmp_ne(i32 %a, i32 %b) {
  %c = icmp ne i32 %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; expect SETGT_INT: all
define i32 @icmp_sgt(i32 %a, i32 %b) {
  %c = icmp sgt i32 %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; expect SETGE_INT: all
define i32 @icmp_sge(i32 %a, i32 %b) {
  %c = icmp sge i32 %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; expect SETGT_UINT: all
define i32 @icmp_ugt(i32 %a, i32 %b) {
  %c = icmp ugt i32 %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; expect SETGE_UINT: all
define i32 @icmp_uge(i32 %a, i32 %b) {
  %c = icmp uge i32 %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; expect SETE_DX10: all
define i32 @fcmp_oeq(float %a, float %b) {
  %c = fcmp oeq float %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; expect SETE: all
define float @one_if_oeq(float %a, float %b) {
  %c = fcmp oeq float %a, %b
  %r = select i1 %c, float 1.0, float 0.0
  ret float %r
}

; expect SETNE_DX10: all
define i32 @fcmp_une(float %a, float %b) {
  %c = fcmp une float %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; expect SNE: all
define float @one_if_une(float %a, float %b) {
  %c = fcmp une float %a, %b
  %r = select i1 %c, float 1.0, float 0.0
  ret float %r
}

; expect SETGT_DX10: all
define i32 @fcmp_ogt(float %a, float %b) {
  %c = fcmp ogt float %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; expect SGT: all
define float @one_if_ogt(float %a, float %b) {
  %c = fcmp ogt float %a, %b
  %r = select i1 %c, float 1.0, float 0.0
  ret float %r
}

; expect SETGE_DX10: all
define i32 @fcmp_oge(float %a, float %b) {
  %c = fcmp oge float %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; expect SGE: all
define float @one_if_oge(float %a, float %b) {
  %c = fcmp oge float %a, %b
  %r = select i1 %c, float 1.0, float 0.0
  ret float %r
}

; expect CNDE_r600: r600 r700
; expect CNDE_eg: evergreen ni cayman
define float @if_oeq_zero(float %a, float %b, float %c) {
  %t = fcmp oeq float %a, 0.0
  %r = select i1 %t, float %b, float %c
  ret float %r
}

; expect CNDGT_r600: r600 r700
; expect CNDGT_eg: evergreen ni cayman
define float @if_ogt_zero(float %a, float %b, float %c) {
  %t = fcmp ogt float %a, 0.0
  %r = select i1 %t, float %b, float %c
  ret float %r
}

; expect CNDGE_r600: r600 r700
; expect CNDGE_eg: evergreen ni cayman
define float @if_oge_zero(float %a, float %b, float %c) {
  %t = fcmp oge float %a, 0.0
  %r = select i1 %t, float %b, float %c
  ret float %r
}

; expect CNDE_INT: all
define i32 @i32_if_zero(i32 %a, i32 %b, i32 %c) {
  %t = icmp eq i32 %a, 0
  %r = select i1 %t, i32 %b, i32 %c
  ret i32 %r
}

; expect CNDE_INT: all
define float @float_if_zero(i32 %a, float %b, float %c) {
  %t = icmp eq i32 %a, 0
  %r = select i1 %t, float %b, float %c
  ret float %r
}

; expect CNDGT_INT: all
define i32 @i32_if_positive(i32 %a, i32 %b, i32 %c) {
  %t = icmp sgt i32 %a, 0
  %r = select i1 %t, i32 %b, i32 %c
  ret i32 %r
}

; expect CNDGT_INT: all
define float @float_if_positive(i32 %a, float %b, float %c) {
  %t = icmp sgt i32 %a, 0
  %r = select i1 %t, float %b, float %c
  ret float %r
}

; expect CNDGE_INT: all
define i32 @i32_if_not_negative(i32 %a, i32 %b, i32 %c) {
  %t = icmp sge i32 %a, 0
  %r = select i1 %t, i32 %b, i32 %c
  ret i32 %r
}

; expect CNDGE_INT: all
define float @float_if_not_negative(i32 %a, float %b, float %c) {
  %t = icmp sge i32 %a, 0
  %r = select i1 %t, float %b, float %c
  ret float %r
}

; expect CNDGE_INT: all
define i32 @i32_if_above_minus_one(i32 %a, i32 %b, i32 %c) {
  %t = icmp sgt i32 %a, -1
  %r = select i1 %t, i32 %b, i32 %c
  ret i32 %r
}

; expect CNDGE_INT: all
define float @float_if_above_minus_one(i32 %a, float %b, float %c) {
  %t = icmp sgt i32 %a, -1
  %r = select i1 %t, float %b, float %c
  ret float %r
}

; expect PRED_SETNE_INT: all
; expect JUMP_COND: all
; expect JUMP: all
define float @loop(float %a) {
entry:
  br label %again
again:
  %x = phi float [ 1.0, %entry ], [ %r, %again ]
  %r = fadd float %x, %x
  %c = fcmp olt float %r, %a
  br i1 %c, label %again, label %done
done:
  ret float %r
}

; expect PRED_SETE_INT: all
define i32 @loop_while_zero(i32 %a) {
entry:
  br label %again
again:
  %i = phi i32 [ 1, %entry ], [ %next, %again ]
  %next = add i32 %i, %i
  %bit = and i32 %i, %a
  %c = icmp eq i32 %bit, 0
  br i1 %c, label %again, label %done
done:
  ret i32 %next
}

; expect RETURN: all
define void @nothing() {
  ret void
}
