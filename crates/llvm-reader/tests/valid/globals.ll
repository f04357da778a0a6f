target triple = "r600--"

@text = private unnamed_addr addrspace(4) constant [5 x i8] c"a\0A\\;\00", align 1
@record = addrspace(4) constant { i8, i64, <3 x i16>, [2 x float] } { i8 -1, i64 258, <3 x i16> splat (i16 7), [2 x float] [float 1.0, float 0.0] }
@bits = addrspace(4) constant <4 x i3> <i3 1, i3 2, i3 7, i3 4>
@pointers = addrspace(4) constant [4 x ptr addrspace(4)] [ptr addrspace(4) getelementptr inbounds ([5 x i8], ptr addrspace(4) @text, i32 0, i32 2), ptr addrspace(4) null, ptr addrspace(4) @pointers, ptr addrspace(4) @bits], section "data", align 16
@"shared\20memory" = internal addrspace(3) global [64 x i32] undef, align 4
@llvm.used = appending global [1 x ptr] [ptr @read], section "llvm.metadata"
@never_used = global fp128 0xL00000000000000003FFF000000000000

define amdgpu_kernel void @read() {
  %pointer = load ptr addrspace(4), ptr addrspace(4) @pointers
  %number = ptrtoint ptr addrspace(4) %pointer to i64
  %sum = add i64 %number, add (i64 ptrtoint (ptr addrspace(4) @record to i64), i64 8)
  store i64 %sum, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @"shared\20memory", i32 6)
  ret void
}
