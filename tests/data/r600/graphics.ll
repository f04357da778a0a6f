; Shaders.
; Each `expect` line names an instruction and all the generations that select it.
target triple = "r600--"

; expect R600_ExportSwz: r600 r700
; expect EG_ExportSwz: evergreen ni cayman
define amdgpu_ps void @export(<4 x float> inreg %r) {
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect IMPLICIT_DEF: all
; expect MOV: none
define amdgpu_ps void @export_constants(<4 x float> inreg %a) {
  %x = extractelement <4 x float> %a, i32 1
  %r = insertelement <4 x float> <float poison, float poison, float 0.0, float 1.0>, float %x, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect R600_ExportBuf: r600 r700
; expect EG_ExportBuf: evergreen ni cayman
define amdgpu_ps void @stream_0(<4 x float> inreg %a) {
  call void @llvm.r600.store.stream.output(<4 x float> %a, i32 4, i32 0, i32 15)
  ret void
}

; expect R600_ExportBuf: r600 r700
; expect EG_ExportBuf: evergreen ni cayman
define amdgpu_ps void @stream_1(<4 x float> inreg %a) {
  call void @llvm.r600.store.stream.output(<4 x float> %a, i32 4, i32 1, i32 15)
  ret void
}

; expect R600_ExportBuf: r600 r700
; expect EG_ExportBuf: evergreen ni cayman
define amdgpu_ps void @stream_2(<4 x float> inreg %a) {
  call void @llvm.r600.store.stream.output(<4 x float> %a, i32 4, i32 2, i32 15)
  ret void
}

; expect R600_ExportBuf: r600 r700
; expect EG_ExportBuf: evergreen ni cayman
define amdgpu_ps void @stream_3(<4 x float> inreg %a) {
  call void @llvm.r600.store.stream.output(<4 x float> %a, i32 4, i32 3, i32 15)
  ret void
}

; expect RAT_STORE_TYPED_eg: evergreen ni
; expect RAT_STORE_TYPED_cm: cayman
define amdgpu_ps void @image(<4 x i32> inreg %a, <4 x i32> inreg %b) {
  call void @llvm.r600.rat.store.typed(<4 x i32> %a, <4 x i32> %b, i32 1)
  ret void
}

; expect KILLGT: all
; expect EXTRACT_SUBREG_V4: all
define amdgpu_ps void @kill(<4 x float> inreg %a) {
  %x = extractelement <4 x float> %a, i32 2
  call void @llvm.r600.kill(float %x)
  ret void
}

; expect DOT_4: all
; expect BUILD_XYZW: all
define amdgpu_ps void @dot4(<4 x float> inreg %a) {
  %x = call float @llvm.r600.dot4(<4 x float> %a, <4 x float> %a)
  %r = insertelement <4 x float> %a, float %x, i32 1
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect CUBE_r600_pseudo: r600 r700
; expect CUBE_eg_pseudo: evergreen ni cayman
define amdgpu_ps void @cube(<4 x float> inreg %a) {
  %r = call <4 x float> @llvm.r600.cube(<4 x float> %a)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_SAMPLE: all
define amdgpu_ps void @tex(<4 x float> inreg %a) {
  %r = call <4 x float> @llvm.r600.tex(<4 x float> %a, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_SAMPLE_C: all
define amdgpu_ps void @texc(<4 x float> inreg %a) {
  %r = call <4 x float> @llvm.r600.texc(<4 x float> %a, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_SAMPLE_L: all
define amdgpu_ps void @txl(<4 x float> inreg %a) {
  %r = call <4 x float> @llvm.r600.txl(<4 x float> %a, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_SAMPLE_C_L: all
define amdgpu_ps void @txlc(<4 x float> inreg %a) {
  %r = call <4 x float> @llvm.r600.txlc(<4 x float> %a, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_SAMPLE_LB: all
define amdgpu_ps void @txb(<4 x float> inreg %a) {
  %r = call <4 x float> @llvm.r600.txb(<4 x float> %a, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_SAMPLE_C_LB: all
define amdgpu_ps void @txbc(<4 x float> inreg %a) {
  %r = call <4 x float> @llvm.r600.txbc(<4 x float> %a, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_LD: all
define amdgpu_ps void @txf(<4 x i32> inreg %a) {
  %x = call <4 x i32> @llvm.r600.txf(<4 x i32> %a, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  %r = bitcast <4 x i32> %x to <4 x float>
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_GET_TEXTURE_RESINFO: all
define amdgpu_ps void @txq(<4 x i32> inreg %a) {
  %x = call <4 x i32> @llvm.r600.txq(<4 x i32> %a, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  %r = bitcast <4 x i32> %x to <4 x float>
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_GET_GRADIENTS_H: all
define amdgpu_ps void @ddx(<4 x float> inreg %a) {
  %r = call <4 x float> @llvm.r600.ddx(<4 x float> %a, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_GET_GRADIENTS_V: all
define amdgpu_ps void @ddy(<4 x float> inreg %a) {
  %r = call <4 x float> @llvm.r600.ddy(<4 x float> %a, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect MOV: all
; expect TEX_VTX_CONSTBUF: none
define amdgpu_ps void @constant_buffer(<4 x float> inreg %a) {
  %r = load <4 x float>, ptr addrspace(10) null
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_VTX_CONSTBUF: all
define amdgpu_ps void @indexed_row(<4 x i32> inreg %a) {
  %i = extractelement <4 x i32> %a, i32 0
  %p = getelementptr <4 x float>, ptr addrspace(9) null, i32 %i
  %r = load <4 x float>, ptr addrspace(9) %p
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; expect TEX_VTX_CONSTBUF: all
; expect R600_EXTRACT_ELT_V4: all
define amdgpu_ps void @indexed_word(<4 x i32> inreg %a) {
  %i = extractelement <4 x i32> %a, i32 0
  %p = getelementptr float, ptr addrspace(9) null, i32 %i
  %x = load float, ptr addrspace(9) %p
  call void @llvm.r600.kill(float %x)
  ret void
}
