// saxpy.ll is made from this file:
//
//     clang -x hip -O2 --offload-device-only --offload-arch=gfx1100 -nogpuinc -nogpulib -S -emit-llvm saxpy.hip
extern "C" __attribute__((global)) void saxpy(unsigned n, float a, const float *__restrict__ x, float *y) {
  unsigned i = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
  if (i < n)
    y[i] = a * x[i] + y[i];
}
