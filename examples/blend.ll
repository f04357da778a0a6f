; ModuleID = 'blend.cl'
source_filename = "blend.cl"
target datalayout = "e-m:e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1"
target triple = "r600-unknown-unknown"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local amdgpu_kernel void @blend(ptr addrspace(1) noundef align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, i32 noundef %2) local_unnamed_addr #0 !kernel_arg_addr_space !10 !kernel_arg_access_qual !11 !kernel_arg_type !12 !kernel_arg_base_type !12 !kernel_arg_type_qual !13 {
  %4 = tail call noundef range(i32 0, 1024) i32 @llvm.r600.read.tidig.x()
  %5 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i32 %4
  %6 = load i32, ptr addrspace(1) %5, align 4, !tbaa !6, !amdgpu.noclobber !14
  %7 = and i32 %6, %2
  %8 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i32 %4
  %9 = load i32, ptr addrspace(1) %8, align 4, !tbaa !6, !amdgpu.noclobber !14
  %10 = xor i32 %2, -1
  %11 = and i32 %9, %10
  %12 = or disjoint i32 %11, %7
  store i32 %12, ptr addrspace(1) %8, align 4, !tbaa !6
  ret void
}

; Function Attrs: alwaysinline mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local void @__clang_ocl_kern_imp_blend(ptr addrspace(1) noundef align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, i32 noundef %2) local_unnamed_addr #1 !kernel_arg_addr_space !10 !kernel_arg_access_qual !11 !kernel_arg_type !12 !kernel_arg_base_type !12 !kernel_arg_type_qual !13 {
  %4 = tail call noundef range(i32 0, 1024) i32 @llvm.r600.read.tidig.x()
  %5 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i32 %4
  %6 = load i32, ptr addrspace(1) %5, align 4, !tbaa !6
  %7 = and i32 %6, %2
  %8 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i32 %4
  %9 = load i32, ptr addrspace(1) %8, align 4, !tbaa !6
  %10 = xor i32 %2, -1
  %11 = and i32 %9, %10
  %12 = or disjoint i32 %11, %7
  store i32 %12, ptr addrspace(1) %8, align 4, !tbaa !6
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.r600.read.tidig.x() #2

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="cypress" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="cypress" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2}
!opencl.ocl.version = !{!3, !4}
!llvm.ident = !{!5}
!llvm.errno.tbaa = !{!6}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 7, !"frame-pointer", i32 2}
!3 = !{i32 1, i32 2}
!4 = !{i32 3, i32 0}
!5 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!6 = !{!7, !7, i64 0}
!7 = !{!"int", !8, i64 0}
!8 = !{!"omnipotent char", !9, i64 0}
!9 = !{!"Simple C/C++ TBAA"}
!10 = !{i32 1, i32 1, i32 0}
!11 = !{!"none", !"none", !"none"}
!12 = !{!"uint*", !"uint*", !"uint"}
!13 = !{!"", !"const", !""}
!14 = !{}
