; As clang 14 writes it: typed pointers, and a kernel that only metadata marks.
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-unknown-nvidiacl"

define void @fill(i32* %private) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  store i32 %id, i32* %private
  ret void
}

define void @kernel(double addrspace(1)* %out, double %x) {
  %slot = alloca float
  %bits = bitcast float* %slot to i32*
  call void @llvm.dbg.value(metadata i32* %bits, metadata !1, metadata !DIExpression()), !dbg !1
  call void @llvm.dbg.value(metadata <2 x i8> <i8 1, i8 undef>, metadata !1, metadata !DIExpression())
  call void @fill(i32* %bits)
  call void @llvm.nvvm.barrier0()
  %single = load float, float* %slot
  %relaxed = fdiv float 1.0, %single
  %double = fpext float %relaxed to double
  %strict = fdiv double %double, %x
  store double %strict, double addrspace(1)* %out
  ret void
}

!nvvm.annotations = !{!0}
!opencl.ocl.version = !{!1}
!0 = !{void (double addrspace(1)*, double)* @kernel, !"kernel", i32 1}
!1 = !{i32 1, i32 2}
