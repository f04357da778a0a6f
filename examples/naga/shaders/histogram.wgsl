// Counts the 3-bit codes that each word packs, first within a work-group and then in all.
@group(0) @binding(0) var<storage, read> words: array<u32>;
@group(0) @binding(1) var<storage, read_write> totals: array<atomic<u32>, 8>;

var<workgroup> counts: array<atomic<u32>, 8>;

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  atomicStore(&counts[local.x], 0u);
  workgroupBarrier();
  for (var offset = 0u; offset < 30u; offset += 3u) {
    atomicAdd(&counts[extractBits(words[id.x], offset & 31u, 3u)], 1u);
  }
  workgroupBarrier();
  atomicAdd(&totals[local.x], atomicLoad(&counts[local.x]));
}
