define <3 x float> @shuffle(<2 x float> %a, float %x) {
  %one = insertelement <2 x float> poison, float %x, i64 0
  %both = shufflevector <2 x float> %one, <2 x float> poison, <2 x i32> zeroinitializer
  %mixed = shufflevector <2 x float> %a, <2 x float> %both, <3 x i32> <i32 3, i32 poison, i32 1>
  %scaled = fmul <3 x float> %mixed, splat (float 2.0)
  ret <3 x float> %scaled
}

define i8 @by_variable(<4 x i8> %v, i64 %i) {
  %w = insertelement <4 x i8> %v, i8 7, i64 %i
  %x = extractelement <4 x i8> %w, i64 %i
  %past_the_end = extractelement <4 x i8> %w, i64 4294967296
  %sum = add i8 %x, %past_the_end
  ret i8 %sum
}

define i32 @one_lane(<1 x i32> %v, float %x) {
  %bits = bitcast float %x to <1 x i32>
  %sum = add <1 x i32> %v, %bits
  %lane = extractelement <1 x i32> %sum, i32 0
  ret i32 %lane
}

define float @reduce(<2 x float> %v, <3 x i1> %bits) {
  %sum = call float @llvm.vector.reduce.fadd.v2f32(float -0.0, <2 x float> %v)
  %any = call i1 @llvm.vector.reduce.or.v3i1(<3 x i1> %bits)
  %result = select i1 %any, float %sum, float 1.0
  ret float %result
}

define <2 x ptr> @addresses(ptr %base, <2 x i32> %indices) {
  %fields = getelementptr { i32, i32, i32 }, ptr %base, <2 x i32> %indices, i32 2
  ret <2 x ptr> %fields
}
