; Seeded random kernels check each operation. These pass whole values.
target triple = "r600--"

; run u64[]:18446744073709551615,1 u64[]:1,2 => [0,4]
define void @sum(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %x = load i128, ptr addrspace(1) %a
  %y = load i128, ptr addrspace(1) %b
  %r = add i128 %x, %y
  store i128 %r, ptr addrspace(1) %a
  ret void
}

; run u64:18446744073709551615,1 u64:1,2 => 4
define i64 @parameters(i128 %x, i128 %y) {
  %sum = add i128 %x, %y
  %high = lshr i128 %sum, 64
  %r = trunc i128 %high to i64
  ret i64 %r
}

; run u64:5,0 => 5
define i128 @result(i128 %x) {
  ret i128 %x
}

; run u64[]:3,9223372036854775808 u32:1 => [7,0]
; run u64[]:3,5 u32:192 => [5,3]
define void @rotate(ptr addrspace(1) %p, i32 %by) {
  %x = load i128, ptr addrspace(1) %p
  %n = zext i32 %by to i128
  %r = call i128 @llvm.fshl.i128(i128 %x, i128 %x, i128 %n)
  store i128 %r, ptr addrspace(1) %p
  ret void
}
