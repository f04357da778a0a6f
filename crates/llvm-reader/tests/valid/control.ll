; The blocks are out of order, one is unreachable, and one edge is there twice.
define i32 @count(i32 %n) {
  %three = add i32 1, 2
  switch i32 %n, label %loop [
    i32 0, label %"the end"
    i32 -1, label %"the end"
    i32 5, label %trap
  ]

"the end":
  %result = phi i32 [ 7, %0 ], [ 7, %0 ], [ %next, %loop ], [ %itself, %dead ]
  ret i32 %result

dead:
  %itself = add i32 %itself, 1
  br label %"the end"

loop:
  %state = phi { i32, float } [ zeroinitializer, %0 ], [ %updated, %loop ]
  %i = extractvalue { i32, float } %state, 0
  %next = add i32 %i, %three
  %updated = insertvalue { i32, float } %state, i32 %next, 0
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %"the end", !llvm.loop !0

trap:
  unreachable
}

; Values and blocks without a name are numbered.
define i32 @unnamed(i32, i32) {
  add i32 %0, %1
  br label %4
  ret i32 %3
}

!0 = distinct !{!0}
