; sum.c as `clang-22 -target riscv32 -march=rv32i -O1 -S -emit-llvm` compiles it, with names for
; the values, and without attributes and metadata.
target datalayout = "e-m:e-p:32:32-i64:64-n32-S128"
target triple = "riscv32-unknown-unknown"

@numbers = global [3 x i32] [i32 9, i32 14, i32 19], align 4

define i32 @sum(ptr %first, i32 %count) {
entry:
  br label %loop

loop:
  %next = phi ptr [ %first, %entry ], [ %after, %loop ]
  %left = phi i32 [ %count, %entry ], [ %fewer, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more, %loop ]
  %after = getelementptr inbounds nuw i8, ptr %next, i32 4
  %number = load i32, ptr %next, align 4
  %more = add nsw i32 %number, %total
  %fewer = add nsw i32 %left, -1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop

exit:
  ret i32 %more
}

define i32 @main() {
  %result = tail call i32 @sum(ptr @numbers, i32 3)
  ret i32 %result
}
