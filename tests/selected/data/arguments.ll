; run u64:0x1ffffffff u64:0x200000001 => 17179869184
define i64 @wide(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  ret i64 %sum
}

; run i16:-2 u8:200 u32:1000 => 1198
define i32 @narrow(i16 %a, i8 %b, i32 %c) {
  %signed = sext i16 %a to i32
  %unsigned = zext i8 %b to i32
  %both = add i32 %signed, %unsigned
  %sum = add i32 %both, %c
  ret i32 %sum
}

; run u8:1,2,3 f32:0.5,7 => 10
define i32 @vectors(<3 x i8> %bytes, <2 x float> %floats) {
  %byte = extractelement <3 x i8> %bytes, i32 2
  %float = extractelement <2 x float> %floats, i32 1
  %a = zext i8 %byte to i32
  %b = fptosi float %float to i32
  %sum = add i32 %a, %b
  ret i32 %sum
}

; run u8:5,3,1,1 => 252
define i32 @fields({ i8, i8, i16 } %all) {
  %first = extractvalue { i8, i8, i16 } %all, 0
  %last = extractvalue { i8, i8, i16 } %all, 2
  %a = zext i8 %first to i32
  %b = zext i16 %last to i32
  %difference = sub i32 %b, %a
  ret i32 %difference
}

; run u8:1,2 u8:0 => 2
; run u8:1,2 u8:1 => 1
define i8 @choice(<2 x i8> %pair, i1 %first) {
  %a = extractelement <2 x i8> %pair, i32 0
  %b = extractelement <2 x i8> %pair, i32 1
  %chosen = select i1 %first, i8 %a, i8 %b
  ret i8 %chosen
}

; run u32:0x180 => 128
; emits 1 SRA
define signext i8 @extended_result(i32 %a) {
  %r = trunc i32 %a to i8
  ret i8 %r
}

; The caller has extended it.
; run u8:200 => 200
; emits 0 AND
define i32 @extended_parameter(i8 zeroext %a) {
  %r = zext i8 %a to i32
  ret i32 %r
}
