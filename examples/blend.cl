// Takes the bits under a mask from `a`, and the others from `out`. `blend.ll` is this file after
//   clang -O2 -target r600-- -mcpu=cypress -Xclang -mlink-builtin-bitcode -Xclang cypress-r600--.bc -S -emit-llvm
kernel void blend(global uint *out, global const uint *a, uint mask) {
  uint i = get_local_id(0);
  out[i] = (a[i] & mask) | (out[i] & ~mask);
}
