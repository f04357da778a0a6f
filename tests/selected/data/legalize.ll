; Types and operations that R600 lacks. tests/generic covers each scalar operation on many values.
target triple = "r600--"

;--- Narrow and odd types

; run u8:1 u8:1 => 0
; run u8:1 u8:0 => 1
define i1 @bit(i1 %a, i1 %b) {
  %r = add i1 %a, %b
  ret i1 %r
}

; run i8:-100 i16:7 => 65438
define i16 @byte_and_short(i8 %a, i16 %b) {
  %divisor = trunc i16 %b to i8
  %quotient = sdiv i8 %a, %divisor
  %wide = sext i8 %quotient to i16
  %r = mul i16 %wide, %b
  ret i16 %r
}

; run u32:0x12ffffff u32:0x34000003 => 8589934590
define i33 @odd_widths(i32 %a, i32 %b) {
  %x = trunc i32 %a to i24
  %y = trunc i32 %b to i24
  %product = mul i24 %x, %y
  %half = ashr i24 %product, 1
  %r = sext i24 %half to i33
  ret i33 %r
}

; From 2048 on, a half has only even numbers.
; run f16:2048 f16:3 => 2052.0
; run f16:65504 f16:16 => "inf"
define half @half(half %a, half %b) {
  %r = fadd half %a, %b
  ret half %r
}

;--- Pairs

; run u64:0xfedcba9876543210 u64:0x123456789 => [14757395259315141264,3758096384,18446744073692774400,2522100240]
define { i64, i64, i64, i64 } @pair_arithmetic(i64 %a, i64 %b) {
  %product = mul i64 %a, %b
  %unsigned = udiv i64 %a, %b
  %signed = sdiv i64 %a, %b
  %rest = urem i64 %a, %b
  %r0 = insertvalue { i64, i64, i64, i64 } poison, i64 %product, 0
  %r1 = insertvalue { i64, i64, i64, i64 } %r0, i64 %unsigned, 1
  %r2 = insertvalue { i64, i64, i64, i64 } %r1, i64 %signed, 2
  %r3 = insertvalue { i64, i64, i64, i64 } %r2, i64 %rest, 3
  ret { i64, i64, i64, i64 } %r3
}

; run u64:0xfedcba9876543210,0xfedcba9876543210,0xfedcba9876543210,0xfedcba9876543210 u64:0,31,32,63 => [18364758544493064720,18446744073671374128,18446744073690462872,18446744073709551615]
define <4 x i64> @pair_shifts(<4 x i64> %a, <4 x i64> %n) {
  %r = ashr <4 x i64> %a, %n
  ret <4 x i64> %r
}

; The lowest bit breaks the tie.
; run u64:1099511693313 => 1099511758848
; run u64:1099511693312 => 1099511627776
define i64 @pair_conversions(i64 %a) {
  %rounded = uitofp i64 %a to float
  %r = fptosi float %rounded to i64
  ret i64 %r
}

;--- Vectors

; run u32[16] u32[]:0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15 => [0,1,4,9,16,25,36,49,64,81,100,121,144,169,196,225]
; emits 4 VTX_READ_128
; emits 4 RAT_
define void @sixteen_lanes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load <16 x i32>, ptr addrspace(1) %in
  %square = mul <16 x i32> %x, %x
  store <16 x i32> %square, ptr addrspace(1) %out
  ret void
}

; run u8[]:9,9,9,9 u8:1,2,3 u32:1 => [3,7,1,9]
define void @three_bytes(ptr addrspace(1) %out, <3 x i8> %x, i32 %lane) {
  %reversed = shufflevector <3 x i8> %x, <3 x i8> poison, <3 x i32> <i32 2, i32 1, i32 0>
  %changed = insertelement <3 x i8> %reversed, i8 7, i32 %lane
  store <3 x i8> %changed, ptr addrspace(1) %out
  ret void
}

; run i16:1,2,3,4,5,6,7,-30 f32:1.5,-2,8,3 => [65534,65506,8.0]
define { i16, i16, float } @reductions(<8 x i16> %x, <4 x float> %y) {
  %sum = call i16 @llvm.vector.reduce.add.v8i16(<8 x i16> %x)
  %least = call i16 @llvm.vector.reduce.smin.v8i16(<8 x i16> %x)
  %most = call float @llvm.vector.reduce.fmax.v4f32(<4 x float> %y)
  %r0 = insertvalue { i16, i16, float } poison, i16 %sum, 0
  %r1 = insertvalue { i16, i16, float } %r0, i16 %least, 1
  %r2 = insertvalue { i16, i16, float } %r1, float %most, 2
  ret { i16, i16, float } %r2
}

;--- Division

; run i32:-100,-100,100,-2147483648 => [4294967282,4294967284,4294967263,4292819813]
; emits 0 RECIP
define <4 x i32> @by_constants(<4 x i32> %x) {
  %r = sdiv <4 x i32> %x, <i32 7, i32 8, i32 -3, i32 1000>
  ret <4 x i32> %r
}

; run u32:0xffffffff,0xffffffff,5,0xfffffffe u32:1,0xffffffff,6,0x7fffffff => [4294967295,1,0,2]
define <4 x i32> @by_variables(<4 x i32> %x, <4 x i32> %y) {
  %r = udiv <4 x i32> %x, %y
  ret <4 x i32> %r
}

;--- Intrinsics

; run i8:100,-100,1,-1 i8:100,-100,2,-2 => [127,128,3,253]
define <4 x i8> @saturating(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.sadd.sat.v4i8(<4 x i8> %a, <4 x i8> %b)
  ret <4 x i8> %r
}

; run i64:4294967296 i64:2147483648 => [9223372036854775808,1]
; run i64:4294967296 i64:-2147483648 => [9223372036854775808,0]
define { i64, i1 } @overflow(i64 %a, i64 %b) {
  %r = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %a, i64 %b)
  ret { i64, i1 } %r
}

; run u16:0x1234 u16:0xabcd u16:20 => 9034
define i16 @funnel(i16 %a, i16 %b, i16 %n) {
  %r = call i16 @llvm.fshl.i16(i16 %a, i16 %b, i16 %n)
  ret i16 %r
}

; run u64:0x00f0000000000100 => 526341
; run u64:0 => 4210688
define i64 @counts(i64 %x) {
  %leading = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
  %trailing = call i64 @llvm.cttz.i64(i64 %x, i1 false)
  %ones = call i64 @llvm.ctpop.i64(i64 %x)
  %high = shl i64 %leading, 16
  %middle = shl i64 %trailing, 8
  %both = or i64 %high, %middle
  %r = or i64 %both, %ones
  ret i64 %r
}

; A quiet NaN, minus zero or a positive subnormal.
; run f32:0x7fc00000,-0.0,0x00000001,0.0 => [1,1,1,0]
define <4 x i1> @classes(<4 x float> %x) {
  %r = call <4 x i1> @llvm.is.fpclass.v4f32(<4 x float> %x, i32 162)
  ret <4 x i1> %r
}

;--- Memory

; run u8[]:0,1,2,3,4,5,6,7,8,9,10,11 => [0,1,2,3,4,5,6,1,2,3,4,11]
define void @unaligned(ptr addrspace(1) %p) {
  %from = getelementptr i8, ptr addrspace(1) %p, i32 1
  %to = getelementptr i8, ptr addrspace(1) %p, i32 7
  %x = load i32, ptr addrspace(1) %from, align 1
  store i32 %x, ptr addrspace(1) %to, align 1
  ret void
}

; run u8[9] u8[]:1,2,3,4,5,6,7,8,9 u32:0 => [1,2,3,4,5,6,7,8,9]
; run u8[9] u8[]:1,2,3,4,5,6,7,8,9,10 u32:1 => [2,3,4,5,6,7,8,9,10]
; run u8[9] u8[]:1,2,3,4,5,6,7,8,9,10,11 u32:2 => [3,4,5,6,7,8,9,10,11]
; run u8[9] u8[]:1,2,3,4,5,6,7,8,9,10,11,12 u32:3 => [4,5,6,7,8,9,10,11,12]
; emits 3 VTX_READ
define void @realigned(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %offset) {
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %offset
  %x = load <9 x i8>, ptr addrspace(1) %from, align 1
  store <9 x i8> %x, ptr addrspace(1) %out, align 4
  ret void
}

; run u32:3 u32:2 => 123930375
; run u32:3 u32:1 => 117901063
define i32 @private_array(i32 %word, i32 %row) {
  %array = alloca [16 x i8], align 4, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %array, i8 7, i32 16, i1 false)
  %byte = getelementptr [7 x i8], ptr addrspace(5) %array, i32 %row
  store i8 99, ptr addrspace(5) %byte
  %place = getelementptr i32, ptr addrspace(5) %array, i32 %word
  %r = load i32, ptr addrspace(5) %place
  ret i32 %r
}

@shared = internal addrspace(3) global [4 x i16] poison, align 8

; run u64:0x8004000300020001 u32:3 => 4294934532
define i32 @local_memory(i64 %x, i32 %index) {
  store i64 %x, ptr addrspace(3) @shared
  %place = getelementptr i16, ptr addrspace(3) @shared, i32 %index
  %short = load i16, ptr addrspace(3) %place
  %r = sext i16 %short to i32
  ret i32 %r
}

@table = internal addrspace(4) constant [3 x { i8, float }] [
  { i8, float } { i8 1, float 0.5 }, { i8, float } { i8 2, float 1.5 }, { i8, float } { i8 3, float 2.5 }]

; run u32:2 => 2.5
define float @program_constant(i32 %index) {
  %place = getelementptr { i8, float }, ptr addrspace(4) @table, i32 %index, i32 1
  %r = load float, ptr addrspace(4) %place
  ret float %r
}

; run u8[]:9,9,9,9,9,9,9,9 u8[]:1,2,3,4,5,6,7,8 u32:5 => [1,2,3,4,5,9,0,0]
; run u8[]:9,9,9,9,9,9,9,9 u8[]:1,2,3,4,5,6,7,8 u32:0 => [9,9,9,9,9,9,0,0]
define void @bulk(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %length) {
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %length, i1 false)
  %end = getelementptr i8, ptr addrspace(1) %to, i32 6
  call void @llvm.memset.p1.i32(ptr addrspace(1) %end, i8 0, i32 2, i1 false)
  ret void
}

@counter = internal addrspace(3) global i32 poison

; run u32[]:100 u32:5 => [108]
; run u32[]:100 u32:4 => [106]
define void @atomics(ptr addrspace(1) %total, i32 %start) {
  store i32 %start, ptr addrspace(3) @counter
  %swapped = cmpxchg ptr addrspace(3) @counter, i32 5, i32 6 monotonic monotonic
  %before = atomicrmw add ptr addrspace(3) @counter, i32 2 monotonic
  %after = atomicrmw xchg ptr addrspace(3) @counter, i32 0 monotonic
  %unused = atomicrmw add ptr addrspace(1) %total, i32 %after monotonic
  ret void
}

;--- Control

; run u32[]:0 u64:4294967297 => [20]
; run u32[]:0 u64:1 => [10]
; run u32[]:0 u64:2 => [10]
; run u32[]:0 u64:3 => [0]
define void @switch(ptr addrspace(1) %out, i64 %x) {
  switch i64 %x, label %exit [ i64 1, label %small  i64 2, label %small  i64 4294967297, label %large ]
small:
  store i32 10, ptr addrspace(1) %out
  br label %exit
large:
  store i32 20, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}

; run u8:20 => 2432902008176640000
define i64 @factorial(i8 %n) {
entry:
  br label %loop
loop:
  %left = phi i8 [ %n, %entry ], [ %next, %loop ]
  %product = phi i64 [ 1, %entry ], [ %more, %loop ]
  %factor = zext i8 %left to i64
  %more = mul i64 %product, %factor
  %next = add i8 %left, -1
  %done = icmp eq i8 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %more
}

; run u8:3 u8:4 => 30
define i64 @calls(i8 %a, i8 %b) {
  %x = call i64 @factorial(i8 %a)
  %y = call i64 @factorial(i8 %b)
  %r = add i64 %x, %y
  ret i64 %r
}
