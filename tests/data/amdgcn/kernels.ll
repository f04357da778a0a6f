; ModuleID = 'kernels.hip'
source_filename = "kernels.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@table = protected addrspace(1) externally_initialized global [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 16
@shorts = protected addrspace(4) externally_initialized constant [4 x i16] [i16 2, i16 -7, i16 1, i16 8], align 2
@_ZZ4flatE6shared = internal addrspace(3) global [64 x i32] undef, align 16
@__const.flat.own = private unnamed_addr addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16
@__hip_cuid_23ab550f48e3c464 = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [3 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_23ab550f48e3c464 to ptr), ptr addrspacecast (ptr addrspace(4) @shorts to ptr), ptr addrspacecast (ptr addrspace(1) @table to ptr)], section "llvm.metadata"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define protected amdgpu_kernel void @variables(ptr addrspace(1) noundef writeonly captures(none) %0, ptr addrspace(1) noalias noundef readonly captures(none) %1) local_unnamed_addr #0 {
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %4 = and i32 %3, 3
  %5 = zext nneg i32 %4 to i64
  %6 = getelementptr inbounds nuw i32, ptr addrspace(1) @table, i64 %5
  %7 = load i32, ptr addrspace(1) %6, align 4, !tbaa !4
  %8 = zext nneg i32 %3 to i64
  %9 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %8
  %10 = load i32, ptr addrspace(1) %9, align 4, !tbaa !4
  %11 = and i32 %10, 3
  %12 = zext nneg i32 %11 to i64
  %13 = getelementptr inbounds nuw i16, ptr addrspace(4) @shorts, i64 %12
  %14 = load i16, ptr addrspace(4) %13, align 2, !tbaa !8
  %15 = sext i16 %14 to i32
  %16 = add i32 %7, %15
  %17 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 20
  %18 = load i32, ptr addrspace(1) %17, align 4, !tbaa !4
  %19 = add i32 %16, %18
  %20 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %8
  store i32 %19, ptr addrspace(1) %20, align 4, !tbaa !4
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
define protected amdgpu_kernel void @sizes(ptr addrspace(1) noundef writeonly captures(none) initializes((0, 12)) %0, ptr addrspace(1) noundef readnone captures(none) %1) local_unnamed_addr #2 {
  %3 = tail call align 4 dereferenceable(64) ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %4 = getelementptr inbounds nuw i8, ptr addrspace(4) %3, i64 12
  %5 = load i32, ptr addrspace(4) %4, align 4, !range !10, !invariant.load !11
  store i32 %5, ptr addrspace(1) %0, align 4, !tbaa !4
  %6 = tail call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %7 = getelementptr i8, ptr addrspace(4) %6, i64 14
  %8 = load i16, ptr addrspace(4) %7, align 2, !range !12, !invariant.load !11, !noundef !11
  %9 = zext nneg i16 %8 to i32
  %10 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 4
  store i32 %9, ptr addrspace(1) %10, align 4, !tbaa !4
  %11 = load i32, ptr addrspace(4) %6, align 4, !tbaa !4
  %12 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 8
  store i32 %11, ptr addrspace(1) %12, align 4, !tbaa !4
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef nonnull align 4 ptr addrspace(4) @llvm.amdgcn.dispatch.ptr() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #1

; Function Attrs: convergent mustprogress nofree norecurse nounwind
define protected amdgpu_kernel void @flat(ptr addrspace(1) noundef writeonly captures(none) %0, ptr addrspace(1) noundef %1) local_unnamed_addr #3 {
  %3 = alloca [4 x i32], align 16, addrspace(5)
  %4 = alloca ptr, align 8, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %3) #20
  call void @llvm.memcpy.p5.p4.i64(ptr addrspace(5) noundef align 16 dereferenceable(16) %3, ptr addrspace(4) noundef align 16 dereferenceable(16) @__const.flat.own, i64 16, i1 false)
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = zext nneg i32 %5 to i64
  %7 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %6
  %8 = addrspacecast ptr addrspace(1) %7 to ptr
  %9 = load i32, ptr addrspace(1) %7, align 4, !tbaa !4
  %10 = getelementptr inbounds nuw i32, ptr addrspace(3) @_ZZ4flatE6shared, i32 %5
  store i32 %9, ptr addrspace(3) %10, align 4, !tbaa !4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %4)
  %11 = trunc nuw nsw i32 %5 to i16
  %12 = urem i16 %11, 3
  switch i16 %12, label %23 [
    i16 0, label %13
    i16 1, label %17
  ]

13:                                               ; preds = %2
  %14 = sub nsw i32 63, %5
  %15 = zext i32 %14 to i64
  %16 = getelementptr inbounds nuw i32, ptr addrspacecast (ptr addrspace(3) @_ZZ4flatE6shared to ptr), i64 %15
  br label %23

17:                                               ; preds = %2
  %18 = addrspacecast ptr addrspace(5) %3 to ptr
  %19 = load i32, ptr addrspace(1) %1, align 4, !tbaa !4
  %20 = and i32 %19, 3
  %21 = zext nneg i32 %20 to i64
  %22 = getelementptr inbounds nuw i32, ptr %18, i64 %21
  br label %23

23:                                               ; preds = %2, %17, %13
  %24 = phi ptr [ %16, %13 ], [ %22, %17 ], [ %8, %2 ]
  %25 = addrspacecast ptr addrspace(5) %4 to ptr
  store volatile ptr %24, ptr %25, align 8, !tbaa !13, !noalias.addrspace !16
  %26 = addrspacecast ptr addrspace(5) %4 to ptr
  %27 = load volatile ptr, ptr %26, align 8, !tbaa !13, !noalias.addrspace !16
  %28 = load i32, ptr %27, align 4, !tbaa !4
  %29 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %6
  store i32 %28, ptr addrspace(1) %29, align 4, !tbaa !4
  %30 = addrspacecast ptr addrspace(5) %4 to ptr
  %31 = load volatile ptr, ptr %30, align 8, !tbaa !13, !noalias.addrspace !16
  %32 = call i1 @llvm.amdgcn.is.shared(ptr %31)
  %33 = zext i1 %32 to i32
  %34 = addrspacecast ptr addrspace(5) %4 to ptr
  %35 = load volatile ptr, ptr %34, align 8, !tbaa !13, !noalias.addrspace !16
  %36 = call i1 @llvm.amdgcn.is.private(ptr %35)
  %37 = select i1 %36, i32 2, i32 0
  %38 = or disjoint i32 %37, %33
  %39 = getelementptr inbounds nuw i8, ptr addrspace(1) %29, i64 256
  store i32 %38, ptr addrspace(1) %39, align 4, !tbaa !4
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %4)
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %3) #20
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #4

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #5

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i1 @llvm.amdgcn.is.shared(ptr) #6

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i1 @llvm.amdgcn.is.private(ptr) #6

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p5(ptr addrspace(5) captures(none)) #4

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @recursion(ptr addrspace(1) noundef writeonly captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1) local_unnamed_addr #7 {
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %4 = zext nneg i32 %3 to i64
  %5 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %4
  %6 = load i32, ptr addrspace(1) %5, align 4, !tbaa !4
  %7 = urem i32 %6, 7
  %8 = tail call fastcc noundef i32 @_ZL9fibonaccij(i32 noundef %7) #20
  %9 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %4
  store i32 %8, ptr addrspace(1) %9, align 4, !tbaa !4
  ret void
}

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
define internal fastcc noundef i32 @_ZL9fibonaccij(i32 noundef range(i32 0, 7) %0) unnamed_addr #8 {
  %2 = icmp samesign ult i32 %0, 2
  br i1 %2, label %3, label %13

3:                                                ; preds = %1
  %4 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %5 = getelementptr inbounds nuw i8, ptr addrspace(4) %4, i64 12
  %6 = load i16, ptr addrspace(4) %5, align 4, !range !12, !invariant.load !11, !noundef !11
  %7 = zext nneg i16 %6 to i32
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = add nuw nsw i32 %0, %8
  %10 = add nuw nsw i32 %9, %7
  br label %11

11:                                               ; preds = %13, %3
  %12 = phi i32 [ %10, %3 ], [ %20, %13 ]
  ret i32 %12

13:                                               ; preds = %1
  %14 = add nsw i32 %0, -1
  %15 = tail call fastcc noundef i32 @_ZL9fibonaccij(i32 noundef %14) #20
  %16 = mul i32 %15, 3
  %17 = add nsw i32 %0, -2
  %18 = tail call fastcc noundef i32 @_ZL9fibonaccij(i32 noundef %17) #20
  %19 = lshr i32 %18, 1
  %20 = add i32 %19, %16
  br label %11
}

; Function Attrs: convergent mustprogress norecurse nounwind
define protected amdgpu_kernel void @indirect(ptr addrspace(1) noundef writeonly captures(none) %0, ptr addrspace(1) noalias noundef readonly captures(none) %1) local_unnamed_addr #9 {
  %3 = load i32, ptr addrspace(1) %1, align 4, !tbaa !4
  %4 = and i32 %3, 1
  %5 = icmp eq i32 %4, 0
  %6 = select i1 %5, ptr @_ZL5firstDv16_jS_j, ptr @_ZL3dotDv16_jS_j
  %7 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %8 = and i32 %7, 3
  %9 = zext nneg i32 %8 to i64
  %10 = getelementptr inbounds nuw <16 x i32>, ptr addrspace(1) %1, i64 %9
  %11 = load <16 x i32>, ptr addrspace(1) %10, align 64, !tbaa !17
  %12 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 256
  %13 = load <16 x i32>, ptr addrspace(1) %12, align 64, !tbaa !17
  %14 = icmp eq ptr %6, @_ZL3dotDv16_jS_j
  br i1 %14, label %15, label %17

15:                                               ; preds = %2
  %16 = tail call noundef i32 @_ZL3dotDv16_jS_j(<16 x i32> noundef %11, <16 x i32> noundef %13, i32 noundef %7) #21
  br label %21

17:                                               ; preds = %2
  br i1 true, label %18, label %20

18:                                               ; preds = %17
  %19 = tail call noundef i32 @_ZL5firstDv16_jS_j(<16 x i32> noundef %11, <16 x i32> noundef %13, i32 noundef %7) #21
  br label %21

20:                                               ; preds = %17
  unreachable

21:                                               ; preds = %18, %15
  %22 = phi i32 [ %16, %15 ], [ %19, %18 ]
  %23 = select i1 %5, ptr @_ZL3dotDv16_jS_j, ptr @_ZL5firstDv16_jS_j
  %24 = insertelement <16 x i32> poison, i32 %7, i64 0
  %25 = shufflevector <16 x i32> %24, <16 x i32> poison, <16 x i32> zeroinitializer
  %26 = icmp eq ptr %23, @_ZL5firstDv16_jS_j
  br i1 %26, label %27, label %29

27:                                               ; preds = %21
  %28 = tail call noundef i32 @_ZL5firstDv16_jS_j(<16 x i32> noundef %25, <16 x i32> noundef splat (i32 3), i32 noundef 4) #21
  br label %33

29:                                               ; preds = %21
  br i1 true, label %30, label %32

30:                                               ; preds = %29
  %31 = tail call noundef i32 @_ZL3dotDv16_jS_j(<16 x i32> noundef %25, <16 x i32> noundef splat (i32 3), i32 noundef 4) #21
  br label %33

32:                                               ; preds = %29
  unreachable

33:                                               ; preds = %30, %27
  %34 = phi i32 [ %28, %27 ], [ %31, %30 ]
  %35 = add i32 %34, %22
  %36 = zext nneg i32 %7 to i64
  %37 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %36
  store i32 %35, ptr addrspace(1) %37, align 4, !tbaa !4
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
define internal noundef i32 @_ZL3dotDv16_jS_j(<16 x i32> noundef %0, <16 x i32> noundef %1, i32 noundef %2) unnamed_addr #10 {
  %4 = extractelement <16 x i32> %0, i64 1
  %5 = extractelement <16 x i32> %1, i64 15
  %6 = mul i32 %5, %4
  %7 = extractelement <16 x i32> %0, i64 14
  %8 = extractelement <16 x i32> %1, i64 0
  %9 = mul i32 %8, %7
  %10 = add i32 %9, %2
  %11 = add i32 %10, %6
  ret i32 %11
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
define internal noundef i32 @_ZL5firstDv16_jS_j(<16 x i32> noundef %0, <16 x i32> %1, i32 noundef %2) unnamed_addr #10 {
  %4 = extractelement <16 x i32> %0, i64 0
  %5 = xor i32 %2, %4
  ret i32 %5
}

; Function Attrs: mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @atomics(ptr addrspace(1) noundef captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1) local_unnamed_addr #11 {
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %4 = zext nneg i32 %3 to i64
  %5 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %4
  %6 = load i32, ptr addrspace(1) %5, align 4, !tbaa !4
  %7 = atomicrmw add ptr addrspace(1) %0, i32 %6 syncscope("agent") monotonic, align 4, !amdgpu.no.fine.grained.memory !11, !amdgpu.no.remote.memory !11
  %8 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 4
  %9 = load i32, ptr addrspace(1) %5, align 4, !tbaa !4
  %10 = atomicrmw umax ptr addrspace(1) %8, i32 %9 acquire, align 4, !amdgpu.no.fine.grained.memory !11, !amdgpu.no.remote.memory !11
  %11 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 8
  %12 = load i32, ptr addrspace(1) %5, align 4, !tbaa !4
  %13 = and i32 %12, 255
  %14 = uitofp nneg i32 %13 to float
  %15 = atomicrmw fadd ptr addrspace(1) %11, float %14 seq_cst, align 4, !amdgpu.no.fine.grained.memory !11, !amdgpu.no.remote.memory !11
  %16 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 12
  %17 = and i32 %3, 3
  %18 = zext nneg i32 %17 to i64
  %19 = getelementptr inbounds nuw i8, ptr addrspace(1) %16, i64 %18
  %20 = load i32, ptr addrspace(1) %5, align 4, !tbaa !4
  %21 = trunc i32 %20 to i8
  %22 = atomicrmw xor ptr addrspace(1) %19, i8 %21 monotonic, align 1, !amdgpu.no.fine.grained.memory !11, !amdgpu.no.remote.memory !11
  ret void
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @lanes(ptr addrspace(1) noundef writeonly captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1) local_unnamed_addr #12 {
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %4 = zext nneg i32 %3 to i64
  %5 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %4
  %6 = load i32, ptr addrspace(1) %5, align 4, !tbaa !4
  %7 = shl nuw nsw i32 %3, 2
  %8 = and i32 %7, 124
  %9 = xor i32 %8, 4
  %10 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %9, i32 %6)
  %11 = tail call i32 @llvm.amdgcn.readlane.i32(i32 %6, i32 3)
  %12 = add nsw i32 %11, %10
  %13 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %4
  store i32 %12, ptr addrspace(1) %13, align 4, !tbaa !4
  %14 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 4
  %15 = load i32, ptr addrspace(1) %14, align 4, !tbaa !4
  %16 = tail call i32 @llvm.amdgcn.mbcnt.lo(i32 %15, i32 0)
  %17 = add nuw nsw i32 %3, 64
  %18 = zext nneg i32 %17 to i64
  %19 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %18
  store i32 %16, ptr addrspace(1) %19, align 4, !tbaa !4
  %20 = and i32 %6, 1
  %21 = icmp ne i32 %20, 0
  %22 = tail call i32 @llvm.amdgcn.ballot.i32(i1 %21)
  %23 = zext i32 %22 to i64
  %24 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %18
  store i64 %23, ptr addrspace(1) %24, align 8, !tbaa !18
  ret void
}

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32) #13

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.readlane.i32(i32, i32) #13

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32) #14

; Function Attrs: convergent mustprogress nofree norecurse nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @leaving(ptr addrspace(1) noundef writeonly captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1) local_unnamed_addr #15 {
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %4 = zext nneg i32 %3 to i64
  %5 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %4
  %6 = load i32, ptr addrspace(1) %5, align 4, !tbaa !4
  br label %7

7:                                                ; preds = %7, %2
  %8 = phi i32 [ %6, %2 ], [ %10, %7 ]
  %9 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %8)
  %10 = lshr i32 %8, 3
  %11 = and i32 %8, 24
  %12 = icmp eq i32 %11, 0
  br i1 %12, label %13, label %7, !llvm.loop !20

13:                                               ; preds = %7
  %14 = and i32 %8, 64
  %15 = icmp eq i32 %14, 0
  %16 = add i32 %9, %3
  %17 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %4
  store i32 %16, ptr addrspace(1) %17, align 4, !tbaa !4
  %18 = select i1 %15, i64 512, i64 256
  %19 = select i1 %15, i32 %10, i32 1
  %20 = mul i32 %10, %19
  %21 = getelementptr inbounds nuw i8, ptr addrspace(1) %17, i64 %18
  store i32 %20, ptr addrspace(1) %21, align 4, !tbaa !4
  ret void
}

; Function Attrs: convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #16

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @floats(ptr addrspace(1) noundef writeonly captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1) local_unnamed_addr #17 {
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %4 = zext nneg i32 %3 to i64
  %5 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %4
  %6 = load i32, ptr addrspace(1) %5, align 4, !tbaa !4
  %7 = lshr i32 %6, 8
  %8 = uitofp nneg i32 %7 to float
  %9 = add nuw nsw i32 %3, 64
  %10 = zext nneg i32 %9 to i64
  %11 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %10
  %12 = load i32, ptr addrspace(1) %11, align 4, !tbaa !4
  %13 = lshr i32 %12, 20
  %14 = add nuw nsw i32 %13, 1
  %15 = uitofp nneg i32 %14 to float
  %16 = uitofp nneg i32 %7 to bfloat
  %17 = uitofp nneg i32 %14 to bfloat
  %18 = fmul contract bfloat %16, %17
  %19 = fadd contract bfloat %18, 0xR3FC0
  %20 = getelementptr inbounds nuw bfloat, ptr addrspace(1) %0, i64 %4
  store bfloat %19, ptr addrspace(1) %20, align 2, !tbaa !23
  %21 = uitofp nneg i32 %14 to half
  %22 = add nuw nsw i32 %3, 3
  %23 = uitofp nneg i32 %22 to half
  %24 = fdiv contract half %21, %23
  %25 = getelementptr inbounds nuw half, ptr addrspace(1) %0, i64 %10
  store half %24, ptr addrspace(1) %25, align 2, !tbaa !25
  %26 = tail call contract float @llvm.sqrt.f32(float %8)
  %27 = fdiv contract float %26, %15
  %28 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %10
  store float %27, ptr addrspace(1) %28, align 4, !tbaa !27
  %29 = uitofp i32 %6 to double
  %30 = tail call contract double @llvm.sqrt.f64(double %29)
  %31 = uitofp nneg i32 %14 to double
  %32 = fdiv contract double %30, %31
  %33 = getelementptr inbounds nuw double, ptr addrspace(1) %0, i64 %10
  store double %32, ptr addrspace(1) %33, align 8, !tbaa !29
  %34 = uitofp nneg i32 %7 to double
  %35 = fneg contract double %34
  %36 = fmul contract double %35, %34
  %37 = fptosi double %36 to i64
  %38 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %4
  %39 = getelementptr inbounds nuw i8, ptr addrspace(1) %38, i64 1024
  store i64 %37, ptr addrspace(1) %39, align 8, !tbaa !18
  ret void
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.sqrt.f32(float) #6

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.sqrt.f64(double) #6

; Function Attrs: convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.ballot.i32(i1) #18

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p5.p4.i64(ptr addrspace(5) noalias writeonly captures(none), ptr addrspace(4) noalias readonly captures(none), i64, i1 immarg) #19

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #3 = { convergent mustprogress nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #6 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #8 = { mustprogress nofree nosync nounwind willreturn memory(none) "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #9 = { convergent mustprogress norecurse nounwind "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #10 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="false" }
attributes #11 = { mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #12 = { convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #13 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #14 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none) }
attributes #15 = { convergent mustprogress nofree norecurse nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #16 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #17 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1100" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #18 = { convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #19 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #20 = { nounwind }
attributes #21 = { convergent nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = !{!9, !9, i64 0}
!9 = !{!"short", !6, i64 0}
!10 = !{i32 1, i32 0}
!11 = !{}
!12 = !{i16 1, i16 1025}
!13 = !{!14, !14, i64 0}
!14 = !{!"p1 int", !15, i64 0}
!15 = !{!"any pointer", !6, i64 0}
!16 = !{i32 1, i32 5, i32 6, i32 10}
!17 = !{!6, !6, i64 0}
!18 = !{!19, !19, i64 0}
!19 = !{!"long", !6, i64 0}
!20 = distinct !{!20, !21, !22}
!21 = !{!"llvm.loop.mustprogress"}
!22 = !{!"llvm.loop.unroll.disable"}
!23 = !{!24, !24, i64 0}
!24 = !{!"__bf16", !6, i64 0}
!25 = !{!26, !26, i64 0}
!26 = !{!"_Float16", !6, i64 0}
!27 = !{!28, !28, i64 0}
!28 = !{!"float", !6, i64 0}
!29 = !{!30, !30, i64 0}
!30 = !{!"double", !6, i64 0}
