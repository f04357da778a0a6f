; No target: every pointer is generic, and is traced to where it comes from.
@table = constant [2 x i32] [i32 1, i32 2]

define void @trace(ptr %out, ptr addrspace(3) %local, i1 %which) {
entry:
  %slot = alloca ptr
  %cast = addrspacecast ptr addrspace(3) %local to ptr
  %either = select i1 %which, ptr %slot, ptr %cast
  %loaded = load ptr, ptr %slot
  br label %loop

loop:
  %cursor = phi ptr [ %out, %entry ], [ %next, %loop ]
  %value = load i32, ptr getelementptr (i32, ptr @table, i64 1)
  store i32 %value, ptr %cursor
  store i32 %value, ptr %cast
  store i32 %value, ptr %either
  store i32 %value, ptr %loaded
  %next = getelementptr i32, ptr %cursor, i64 1
  br label %loop
}
