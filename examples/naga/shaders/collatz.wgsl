// Replaces each number by the steps that it takes to reach 1.
@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;

fn steps(start: u32) -> u32 {
  var n = start;
  var count: u32;
  loop {
    if n <= 1 { break; }
    count++;
    switch n % 4 {
      case 0u, 2u: { n /= 2; continue; }
      default: { n = 3 * n + 1; }
    }
  }
  return count;
}

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
  numbers[id.x] = steps(numbers[id.x]);
}
