// kernels.ll is made from this file, as README.md says.
#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE __attribute__((device))
#define ID __builtin_amdgcn_workitem_id_x()

DEVICE unsigned table[4] = {3, 1, 4, 1};
__attribute__((constant)) short shorts[4] = {2, -7, 1, 8};

KERNEL variables(unsigned *out, const unsigned *__restrict__ in) {
  out[ID] = table[ID & 3] + shorts[in[ID] & 3] + in[5];
}

KERNEL sizes(unsigned *out, const unsigned *) {
  out[0] = __builtin_amdgcn_grid_size_x();
  out[1] = __builtin_amdgcn_workgroup_size_y();
  out[2] = ((__attribute__((address_space(4))) unsigned *)__builtin_amdgcn_implicitarg_ptr())[0];
}

// Each lane's pointer leads into another space.
KERNEL flat(unsigned *out, const unsigned *in) {
  __attribute__((shared)) unsigned shared[64];
  unsigned own[4] = {1, 2, 3, 4};
  shared[ID] = in[ID];
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  const unsigned *volatile pointer = ID % 3 == 0 ? &shared[63 - ID] : ID % 3 == 1 ? &own[in[0] & 3] : &in[ID];
  out[ID] = *pointer;
  out[64 + ID] = __builtin_amdgcn_is_shared(pointer) + 2 * __builtin_amdgcn_is_private(pointer);
}

static DEVICE unsigned fibonacci(unsigned n) {
  return n < 2 ? n + __builtin_amdgcn_workgroup_size_x() + ID : fibonacci(n - 1) * 3 + fibonacci(n - 2) / 2;
}

KERNEL recursion(unsigned *out, const unsigned *in) { out[ID] = fibonacci(in[ID] % 7); }

// Some of its words travel on the stack.
typedef unsigned Words __attribute__((ext_vector_type(16)));
static DEVICE unsigned dot(Words a, Words b, unsigned n) { return a[1] * b[15] + a[14] * b[0] + n; }
static DEVICE unsigned first(Words a, Words, unsigned n) { return a[0] ^ n; }

KERNEL indirect(unsigned *out, const unsigned *__restrict__ in) {
  unsigned (*callee)(Words, Words, unsigned) = in[0] & 1 ? dot : first;
  out[ID] = callee(((Words *)in)[ID % 4], ((Words *)in)[4], ID) + (in[0] & 1 ? first : dot)(ID, 3, 4);
}

KERNEL atomics(unsigned *out, const unsigned *in) {
  __scoped_atomic_fetch_add(out, in[ID], __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  __atomic_fetch_max(out + 1, in[ID], __ATOMIC_ACQUIRE);
  __atomic_fetch_add((float *)out + 2, float(in[ID] & 255), __ATOMIC_SEQ_CST);
  __atomic_fetch_xor((char *)(out + 3) + ID % 4, char(in[ID]), __ATOMIC_RELAXED);
}

KERNEL lanes(unsigned *out, const unsigned *in) {
  unsigned x = in[ID];
  out[ID] = __builtin_amdgcn_ds_bpermute((ID ^ 1) % 32 * 4, x) + __builtin_amdgcn_readlane(x, 3);
  out[64 + ID] = __builtin_amdgcn_mbcnt_hi(in[0], __builtin_amdgcn_mbcnt_lo(in[1], 0));
  ((unsigned long *)out)[64 + ID] = __builtin_amdgcn_ballot_w64(x & 1);
}

// Lanes leave the loop at different times, and each keeps the scalar value and the mask bit that it last saw.
KERNEL leaving(unsigned *out, const unsigned *in) {
  unsigned x = in[ID], seen;
  bool was_odd;
#pragma nounroll
  do {
    seen = __builtin_amdgcn_readfirstlane(x);
    was_odd = x & 64;
    x >>= 3;
  } while (x % 4);
  out[ID] = seen + ID;
  if (was_odd)
    out[64 + ID] = x;
  else
    out[128 + ID] = x * x;
}

KERNEL floats(unsigned *out, const unsigned *in) {
  float x = in[ID] >> 8, y = (in[64 + ID] >> 20) + 1;
  ((__bf16 *)out)[ID] = __bf16(x) * __bf16(y) + __bf16(1.5f);
  ((_Float16 *)out)[64 + ID] = _Float16(y) / _Float16(3 + ID);
  ((float *)out)[64 + ID] = __builtin_sqrtf(x) / y;
  ((double *)out)[64 + ID] = __builtin_sqrt(double(in[ID])) / y;
  ((long *)out)[128 + ID] = -double(x) * x;
}
