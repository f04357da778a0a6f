@functions = constant [4 x ptr] [ptr @twice, ptr @factorial, ptr null, ptr @elsewhere]
@errno = external global i32

declare i32 @elsewhere(i32)

define i32 @factorial(i32 %n) {
entry:
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %last, label %deeper
deeper:
  %m = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %m)
  %product = mul i32 %n, %rest
  ret i32 %product
last:
  ret i32 1
}

define internal i32 @twice(i32 %n) {
  %sum = add i32 %n, %n
  ret i32 %sum
}

define i32 @through_pointer(i32 %index) {
  %entry = getelementptr ptr, ptr @functions, i32 %index
  %callee = load ptr, ptr %entry
  %result = call i32 %callee(i32 5)
  ret i32 %result
}

define i32 @calls_elsewhere(i32 %n) {
  %result = call i32 @elsewhere(i32 %n)
  ret i32 %result
}

define i32 @reads_elsewhere(i32 %n) {
  %code = load i32, ptr @errno
  ret i32 %code
}

define void @writes_constant(i32 %n) {
  store i32 %n, ptr @functions
  ret void
}

; RV32I has no atomics.
define void @unselectable() {
  %old = atomicrmw add ptr @errno, i32 1 monotonic
  ret void
}

define void @calls_unselectable() {
  call void @unselectable()
  ret void
}
