target triple = "amdgcn-amd-amdhsa"

; A phi after a uniform branch reads a mask that the lanes computed in different iterations.
define amdgpu_kernel void @mask_after_loop(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %word = load i32, ptr addrspace(1) %from
  %count = and i32 %word, 7
  %skips = icmp ne i32 %group, 0
  br i1 %skips, label %end, label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %is_odd = trunc i32 %i to i1
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %count
  br i1 %more, label %loop, label %end
end:
  %was_odd = phi i1 [false, %entry], [%is_odd, %loop]
  %result = zext i1 %was_odd to i32
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %to
  ret void
}
