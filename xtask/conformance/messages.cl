// One kernel for each kind of message. The `messages` suite compiles them with dagsel and with ocloc.
// Each address depends on the lane and on memory, so that neither compiler can share or merge a message.

#define LANE get_local_id(0)
#define KERNEL(name, ...) __attribute__((intel_reqd_sub_group_size(16))) kernel void name(global int *g, __VA_ARGS__)

#define COPY(name, space, type) KERNEL(name, space type *p) { int i = g[LANE]; p[i] = p[i * 3]; }
#define READ(name, type) KERNEL(name, constant type *from, global type *to) { int i = g[LANE]; to[i] = from[i]; }
#define MOVES(type) COPY(global_##type, global, type) COPY(local_##type, local, type) READ(constant_##type, type)

MOVES(char) MOVES(short) MOVES(int) MOVES(int2) MOVES(int4) MOVES(long) MOVES(long2)

KERNEL(private_int, int n) {
  volatile int slots[600];
  int i = g[LANE];
  slots[i] = n;
  g[i] = slots[i * 3];
}

KERNEL(block_copy, global uint *from) { intel_sub_group_block_write((global uint *)g, intel_sub_group_block_read(from)); }

// Atomics that order nothing.

#define ATOMIC(name, space, type, call) KERNEL(name, volatile space type *p) { int i = g[LANE]; p += i; g[i] = call; }
#define ATOMICS(name, type, call) ATOMIC(global_##name, global, type, call) ATOMIC(local_##name, local, type, call)

ATOMICS(add, int, atomic_add(p, i))
ATOMICS(sub, int, atomic_sub(p, i))
ATOMICS(inc, int, atomic_inc(p))
ATOMICS(dec, int, atomic_dec(p))
ATOMICS(and, int, atomic_and(p, i))
ATOMICS(or, int, atomic_or(p, i))
ATOMICS(xor, int, atomic_xor(p, i))
ATOMICS(smin, int, atomic_min(p, i))
ATOMICS(smax, int, atomic_max(p, i))
ATOMICS(umin, uint, atomic_min(p, (uint)i))
ATOMICS(umax, uint, atomic_max(p, (uint)i))
ATOMICS(exchange, int, atomic_xchg(p, i))
ATOMICS(compare_exchange, int, atomic_cmpxchg(p, i, 7))
ATOMIC(global_add_long, global, long, atom_add(p, (long)i))
ATOMIC(global_compare_exchange_long, global, long, atom_cmpxchg(p, (long)i, 7L))
KERNEL(global_add_unused, volatile global int *p) { int i = g[LANE]; atomic_add(p + i, i); }

// Atomics with an ordering and a scope.

#define WITH(order, scope) memory_order_##order, memory_scope_##scope
#define LOAD(space, order, scope) \
  ATOMIC(space##_load_##order##_##scope, space, atomic_int, atomic_load_explicit(p, WITH(order, scope)))
#define STORE(space, order, scope) \
  ATOMIC(space##_store_##order##_##scope, space, atomic_int, (atomic_store_explicit(p, i, WITH(order, scope)), 0))
#define UPDATE(space, order, scope) \
  ATOMIC(space##_update_##order##_##scope, space, atomic_int, atomic_fetch_add_explicit(p, i, WITH(order, scope)))
#define ORDERED(space, scope) \
  LOAD(space, relaxed, scope) LOAD(space, acquire, scope) LOAD(space, seq_cst, scope) \
  STORE(space, relaxed, scope) STORE(space, release, scope) STORE(space, seq_cst, scope) \
  UPDATE(space, acq_rel, scope) UPDATE(space, seq_cst, scope)

ORDERED(global, device) ORDERED(global, work_group) ORDERED(local, work_group)

// Fences and barriers.

#define BETWEEN(name, call) KERNEL(name, local int *l) { int i = g[LANE]; l[i] = 1; call; g[i] = l[i * 3]; }
#define GLOBAL CLK_GLOBAL_MEM_FENCE
#define LOCAL CLK_LOCAL_MEM_FENCE
#define FENCE(name, flags, order, scope) \
  BETWEEN(fence_##name##_##order##_##scope, atomic_work_item_fence(flags, WITH(order, scope)))

FENCE(global, GLOBAL, acquire, device)
FENCE(global, GLOBAL, release, device)
FENCE(global, GLOBAL, seq_cst, device)
FENCE(global, GLOBAL, seq_cst, work_group)
FENCE(global, GLOBAL, seq_cst, all_svm_devices)
FENCE(local, LOCAL, seq_cst, work_group)
FENCE(both, GLOBAL | LOCAL, seq_cst, work_group)
FENCE(image, CLK_IMAGE_MEM_FENCE, acq_rel, work_item)
BETWEEN(fence_memory, mem_fence(GLOBAL))
BETWEEN(fence_reads, read_mem_fence(GLOBAL))
BETWEEN(fence_writes, write_mem_fence(GLOBAL))
BETWEEN(barrier_alone, barrier(0))
BETWEEN(barrier_local, barrier(LOCAL))
BETWEEN(barrier_global, barrier(GLOBAL))
BETWEEN(barrier_both, barrier(GLOBAL | LOCAL))
BETWEEN(barrier_image, work_group_barrier(CLK_IMAGE_MEM_FENCE))
BETWEEN(barrier_sub_group, sub_group_barrier(LOCAL))

#ifndef NO_IMAGES
#define IMAGE(name, type, call) KERNEL(name, type m, sampler_t s, global float4 *p) { int i = g[LANE]; call; }

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

IMAGE(image_sample, read_only image2d_t, p[i] = read_imagef(m, s, (float2)(i, 1)))
IMAGE(image_sample_3d, read_only image3d_t, p[i] = read_imagef(m, s, (float4)(i, 1, 2, 0)))
IMAGE(image_literal_samplers, read_only image2d_t,
      p[i] = read_imagef(m, nearest, (int2)(i, 1)) + read_imagef(m, linear, (float2)(i, 1)))
IMAGE(image_load, read_only image2d_t, p[i] = read_imagef(m, (int2)(i, 1)))
IMAGE(image_write, write_only image2d_t, write_imagef(m, (int2)(i, 1), p[i]))
IMAGE(image_size, read_only image2d_t, g[i] = get_image_width(m))
IMAGE(image_round_trip, read_write image2d_t,
      write_imagef(m, (int2)(i, 0), p[i]); work_group_barrier(CLK_IMAGE_MEM_FENCE); p[i] = read_imagef(m, (int2)(i ^ 1, 0)))
#endif
