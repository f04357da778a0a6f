target triple = "nvptx64-unknown-nvidiacl"

%outer = type { i8, [2 x %inner], <{ i8, i32 }>, {} }
%inner = type { i16, <3 x float> }

define internal { i16, <3 x float> } @second(%outer %value) {
  %inner = extractvalue %outer %value, 1, 1
  %vector = extractvalue %inner %inner, 1
  %result = insertvalue { i16, <3 x float> } { i16 9, <3 x float> undef }, <3 x float> %vector, 1
  ret { i16, <3 x float> } %result
}

define internal void @clobber(ptr byval(%inner) align 16 %copy) {
  store i16 0, ptr %copy
  ret void
}

define ptx_kernel void @move(ptr addrspace(1) %out, ptr byval(%outer) align 16 %in, i32 %i) {
  %value = load %outer, ptr %in, align 16
  %result = call { i16, <3 x float> } @second(%outer %value)
  store { i16, <3 x float> } %result, ptr addrspace(1) %out, align 4
  %element = getelementptr inbounds %outer, ptr %in, i64 -1, i32 1, i32 %i
  call void @clobber(ptr byval(%inner) align 16 %element)
  ret void
}
