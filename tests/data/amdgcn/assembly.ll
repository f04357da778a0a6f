; Inline assembly with each kind of constraint, in instructions that all six processors have.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @vectors(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [8 x i32], ptr addrspace(1) %in, i32 %id
  %to = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %id
  %long = load i64, ptr addrspace(1) %from
  %word = trunc i64 %long to i32
  %halves = bitcast i32 %word to <2 x half>
  %pair = call { i32, i64 } asm "v_xor_b32 $0, $4, $2\0A\09v_lshlrev_b64 $1, 5, $3 ; \22$$\22", "=&v,=v,v,v,i"(i32 %word, i64 %long, i32 -7)
  %first = extractvalue { i32, i64 } %pair, 0
  %second = extractvalue { i32, i64 } %pair, 1
  %both = call { <2 x half>, i32 } asm "v_not_b32 $0, $2\0A\09v_xor_b32 $1, $1, $3", "=&v,=v,v,v,1"(<2 x half> %halves, i32 %id, i32 %first)
  %inverted = extractvalue { <2 x half>, i32 } %both, 0
  %tied = extractvalue { <2 x half>, i32 } %both, 1
  %triple = call <3 x i32> asm sideeffect "global_load_dwordx3 $0, $1, off\0A\09s_waitcnt vmcnt(0)", "=&v,v,~{memory}"(ptr addrspace(1) %from)
  %all = load <8 x i32>, ptr addrspace(1) %from
  %quad = load <4 x float>, ptr addrspace(1) %from
  %same = call { <8 x i32>, <4 x float>, <3 x i32> } asm "", "=v,=v,=v,0,1,2"(<8 x i32> %all, <4 x float> %quad, <3 x i32> %triple)
  %a = extractvalue { <8 x i32>, <4 x float>, <3 x i32> } %same, 0
  %b = extractvalue { <8 x i32>, <4 x float>, <3 x i32> } %same, 1
  %c = extractvalue { <8 x i32>, <4 x float>, <3 x i32> } %same, 2
  %a7 = extractelement <8 x i32> %a, i32 7
  %b3 = extractelement <4 x float> %b, i32 3
  %c2 = extractelement <3 x i32> %c, i32 2
  %record.0 = insertvalue { i64, i32, i32, float, i32, <2 x half> } poison, i64 %second, 0
  %record.1 = insertvalue { i64, i32, i32, float, i32, <2 x half> } %record.0, i32 %tied, 1
  %record.2 = insertvalue { i64, i32, i32, float, i32, <2 x half> } %record.1, i32 %a7, 2
  %record.3 = insertvalue { i64, i32, i32, float, i32, <2 x half> } %record.2, float %b3, 3
  %record.4 = insertvalue { i64, i32, i32, float, i32, <2 x half> } %record.3, i32 %c2, 4
  %record.5 = insertvalue { i64, i32, i32, float, i32, <2 x half> } %record.4, <2 x half> %inverted, 5
  store { i64, i32, i32, float, i32, <2 x half> } %record.5, ptr addrspace(1) %to
  ret void
}

; The inputs come first from scalar loads, and then from vector loads of the same words.
define amdgpu_kernel void @scalars(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %constant = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %word = load i32, ptr addrspace(4) %constant
  %long = load i64, ptr addrspace(4) %constant
  %quad = load <4 x i32>, ptr addrspace(4) %constant
  %other.word = load i32, ptr addrspace(1) %in
  %other.long = load double, ptr addrspace(1) %in
  %other.quad = load <4 x float>, ptr addrspace(1) %in
  %a = call { i32, i64, <4 x i32> } asm "s_not_b32 $0, $3\0A\09s_not_b64 $1, $4", "=&s,=s,=s,s,s,2,~{scc}"(i32 %word, i64 %long, <4 x i32> %quad)
  store { i32, i64, <4 x i32> } %a, ptr addrspace(1) %out
  %b = call { i32, double, <4 x float> } asm "s_not_b32 $0, $3\0A\09s_not_b64 $1, $4", "=&r,=s,=s,s,s,2,~{scc}"(i32 %other.word, double %other.long, <4 x float> %other.quad)
  %next = getelementptr i32, ptr addrspace(1) %out, i32 16
  store { i32, double, <4 x float> } %b, ptr addrspace(1) %next
  ret void
}

define amdgpu_kernel void @fixed(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i64, ptr addrspace(1) %in, i32 %id
  %to = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %long = load i64, ptr addrspace(1) %from
  %a = call i32 asm "v_xor_b32 v9, v4, v5\0A\09v_xor_b32 v9, s20, v9\0A\09v_xor_b32 v9, m0, v9", "={v9},{v[4:5]},{s20},{m0}"(i64 %long, i32 1234, i32 77)
  call void asm sideeffect "v_mov_b32 v0, 0\0A\09v_mov_b32 v1, 0\0A\09v_mov_b32 v9, 0\0A\09s_mov_b64 s[0:1], 0", "~{v[0:1]},~{v9},~{s0},~{s1},~{vcc}"()
  %b = call i32 asm "v_not_b32 v2, v2", "={v2},0"(i32 %a)
  store i32 %b, ptr addrspace(1) %to
  ret void
}

; Each lane keeps the scalar result of its own last iteration.
define amdgpu_kernel void @in_a_divergent_loop(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %rounds = and i32 %id, 7
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %wide = zext i32 %next to i64
  %pair = call { i32, i64 } asm sideeffect "s_not_b32 $0, $2\0A\09s_not_b64 $1, $3", "=&s,=s,s,s,~{scc}"(i32 %next, i64 %wide)
  %lanes = insertelement <4 x i32> zeroinitializer, i32 %next, i32 3
  %quad = call <4 x i32> asm "", "=s,0"(<4 x i32> %lanes)
  %is_last = icmp eq i32 %round, %rounds
  br i1 %is_last, label %end, label %loop
end:
  %to = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %id
  store { i32, i64 } %pair, ptr addrspace(1) %to
  %rest = getelementptr i32, ptr addrspace(1) %to, i32 4
  store <4 x i32> %quad, ptr addrspace(1) %rest
  ret void
}
