target triple = "amdgcn-amd-amdhsa"

%Arguments = type { i8, [6 x i32] }

@dynamic = external addrspace(3) global [0 x i32], align 4

; Each kind of parameter. The structure is indexed where it lies.
define amdgpu_kernel void @parameters(i8 %byte, ptr addrspace(4) byref(%Arguments) %all, ptr addrspace(3) %local,
                                      <3 x i32> %triple, ptr addrspace(1) %out) !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr %Arguments, ptr addrspace(4) %all, i32 0, i32 1, i32 %id
  %member = load i32, ptr addrspace(4) %at
  %wide = sext i8 %byte to i32
  %third = extractelement <3 x i32> %triple, i32 2
  %part = add i32 %member, %wide
  %sum = add i32 %part, %third
  store volatile i32 %sum, ptr addrspace(3) %local
  store volatile i32 %sum, ptr addrspace(3) @dynamic
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

; The dispatch packet and the hidden arguments, at offsets that are not known.
define amdgpu_kernel void @blocks(ptr addrspace(1) %out, i32 %offset) {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %packet, i32 %offset
  %argument = getelementptr i8, ptr addrspace(4) %hidden, i32 %offset
  %a = load i32, ptr addrspace(4) %field
  %b = load i32, ptr addrspace(4) %argument
  %sum = add i32 %a, %b
  %is_bad = icmp eq i32 %sum, 0
  br i1 %is_bad, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

!0 = !{i32 6, i32 1, i32 1}

; llc must expand the pseudos that follow a trap.
define amdgpu_kernel void @sum_after_trap(ptr addrspace(1) %out, i32 %n) {
  %is_bad = icmp slt i32 %n, 0
  br i1 %is_bad, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %n, ptr addrspace(1) %place
  ret void
}

define amdgpu_kernel void @masks(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_low = icmp ult i32 %id, %n
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %seen = phi i1 [false, %entry], [%either, %loop]
  %flips = phi i1 [%is_low, %entry], [%flipped, %loop]
  %flipped = xor i1 %flips, true
  %unseen = xor i1 %seen, true
  %fresh = and i1 %is_low, %unseen
  %either = or i1 %fresh, %flipped
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %id
  br i1 %more, label %loop, label %end
end:
  %word = zext i1 %either to i32
  store i32 %word, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @slots_and_a_pointer_to_a_function(ptr %function) {
  %slot = alloca <4 x i32>, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %raised = call i32 @llvm.umax.i32(i32 %id, i32 3)
  %median = call i32 @llvm.umin.i32(i32 %raised, i32 9)
  store volatile i32 %median, ptr addrspace(5) %slot, align 16
  %three = load volatile <3 x i32>, ptr addrspace(5) %slot
  store volatile <3 x i32> %three, ptr addrspace(5) %slot
  %four = load volatile <4 x i32>, ptr addrspace(5) %slot
  call void %function(<4 x i32> %four)
  ret void
}
