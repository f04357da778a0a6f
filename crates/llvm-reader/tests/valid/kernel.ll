; A kernel as clang writes it for R600, with debug information.
source_filename = "saxpy.cl"
target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v96:128-n32:64-S32-A5-G1"
target triple = "r600-unknown-unknown"

$saxpy = comdat any

define dso_local amdgpu_kernel void @saxpy(ptr addrspace(1) noundef align 4 captures(none) %0, ptr addrspace(4) readonly %1, float noundef nofpclass(nan inf) %2, <3 x i8> %3) local_unnamed_addr #0 comdat !dbg !2 !kernel_arg_addr_space !1 {
    #dbg_value(ptr addrspace(1) %0, !3, !DIExpression(DW_OP_constu, 0, DW_OP_swap), !4)
  %5 = tail call noundef range(i32 0, 1024) i32 @llvm.r600.read.tidig.x() #1, !dbg !4
  %6 = call ptr addrspace(7) @llvm.r600.implicitarg.ptr()
  %7 = getelementptr inbounds nuw i8, ptr addrspace(7) %6, i32 4
  %8 = load i32, ptr addrspace(7) %7, align 4, !invariant.load !{}
  %9 = add i32 %5, %8
  %10 = getelementptr inbounds float, ptr addrspace(4) %1, i32 %9
  %11 = load float, ptr addrspace(4) %10, align 4, !dbg !4, !tbaa !1
  %12 = tail call float @llvm.fmuladd.f32(float %2, float %11, float 1.500000e+00)
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %0, i32 4) ]
  call void @llvm.r600.group.barrier() convergent "key"="value"
  store volatile float %12, ptr addrspace(1) %0, align 16
  ret void, !dbg !4
}

declare !dbg !2 noundef range(i32 0, 1024) i32 @llvm.r600.read.tidig.x() #1

attributes #0 = { convergent memory(argmem: readwrite) "target-cpu"="cypress" }
attributes #1 = { nounwind }

!opencl.ocl.version = !{!1}
!1 = !{i32 1, i32 2}
!2 = distinct !DISubprogram(name: "saxpy", line: 1, spFlags: DISPFlagDefinition | DISPFlagOptimized)
!3 = !DILocalVariable(name: "y", arg: 1, scope: !2)
!4 = !DILocation(line: 2, column: 3, scope: !2)
