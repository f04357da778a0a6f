define i32 @flags(i32 %a, i32 %b) {
  %sum = add nuw nsw i32 %a, -1
  %either = or disjoint i32 %sum, %b
  %half = ashr exact i32 %either, 1
  %narrow = trunc nuw i32 %half to i24
  %wide = zext nneg i24 %narrow to i32
  %less = icmp samesign ult i32 %wide, u0xFF
  %chosen = select i1 %less, i32 %wide, i32 poison
  %fixed = freeze i32 %chosen
  ret i32 %fixed
}

define i128 @wide(i128 %a) {
  %sum = add i128 %a, -18446744073709551616
  ret i128 %sum
}

define { float, float, half, half, double, i1 } @literals(float %x) {
  %never = fcmp false float %x, %x
  %all = insertvalue { float, float, half, half, double, i1 } { float 0x3FB99999A0000000, float 0xFFF4000000000000, half 0xH3C00, half -2.0, double 1.0e-1, i1 true }, i1 %never, 5
  ret { float, float, half, half, double, i1 } %all
}

define i32 @intrinsics(i32 %a, i32 %b) {
  %rotated = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %b)
  %shifted = call i32 @llvm.fshr.i32(i32 %rotated, i32 %a, i32 %b)
  %leading = call i32 @llvm.ctlz.i32(i32 %shifted, i1 true)
  %trailing = call i32 @llvm.cttz.i32(i32 %leading, i1 false)
  %size = call i32 @llvm.abs.i32(i32 %trailing, i1 true)
  %pair = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %size, i32 %b)
  %product = extractvalue { i32, i1 } %pair, 0
  %overflow = extractvalue { i32, i1 } %pair, 1
  %order = call i32 @llvm.scmp.i32.i32(i32 %product, i32 %a)
  %likely = call i1 @llvm.expect.i1(i1 %overflow, i1 false)
  %result = select i1 %likely, i32 0, i32 %order
  ret i32 %result
}

; Outside OpenCL and shaders, only flags and metadata relax an operation.
define float @accuracy(float %x) {
  %strict = fdiv float %x, 3.0
  %by_flag = fdiv arcp float %strict, %x
  %by_metadata = fdiv float %by_flag, %x, !fpmath !0
  %too_tight = call float @llvm.sqrt.f32(float %by_metadata), !fpmath !0
  %sine = call float @llvm.sin.f32(float %too_tight)
  %cosine = call fast float @llvm.cos.f32(float %sine)
  %least = call float @llvm.minimumnum.f32(float %cosine, float %x)
  ret float %least
}

define float @accuracy_of_a_function(float %x, double %y) "fpmath"="2.5" {
  %by_attribute = fdiv float %x, 3.0
  %by_metadata = fdiv float %by_attribute, %x, !fpmath !1
  %too_tight = call float @llvm.sqrt.f32(float %by_metadata)
  %wide = fdiv double %y, 3.0
  %narrow = fptrunc double %wide to float
  %sum = fadd float %too_tight, %narrow
  ret float %sum
}

!1 = !{float 1.000000e+00}
!0 = !{float 2.500000e+00}
