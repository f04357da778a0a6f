; What the reader leaves nothing of.
target triple = "spir"

define i32 @structure(i32 %a, i32 %b) {
  %first = insertvalue { i32, i32 } poison, i32 %a, 0
  %both = insertvalue { i32, i32 } %first, i32 %b, 1
  %x = extractvalue { i32, i32 } %both, 1
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @pointer_casts(i32 %address) {
  %p = inttoptr i32 %address to ptr addrspace(1)
  %q = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %r = load i32, ptr addrspace(4) %q
  ret i32 %r
}

define i32 @debug_records(i32 %a) !dbg !3 {
    #dbg_value(i32 %a, !4, !DIExpression(), !5)
  %r = add i32 %a, 1
  ret i32 %r
}

define i64 @long_saturating_mad(i64 %a, i64 %b, i64 %c) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %z = zext i64 %c to i128
  %p = mul i128 %x, %y
  %s = add i128 %p, %z
  %t = call i128 @llvm.umin.i128(i128 %s, i128 18446744073709551615)
  %r = trunc i128 %t to i64
  ret i64 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "debug_records", file: !1, type: !6, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "a", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DISubroutineType(types: !{})
