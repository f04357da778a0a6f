// Rules that give less than their left side may need.
include "machine.td"

def RELEASE : Instruction {
  let Pattern = [(With<fence, [MemoryOrder<"release">]>)];
}
def : Pat<(fence), (RELEASE)>;
def : Expand<(With<fence, [MemoryScope<"device">]>), (With<fence, [MemoryScope<"work_group">]>)>;

// Good to a thousand ulp.
def : Expand<(fexp f32:$x), (fmul (fexp2 (fmul $x, "1.442695")), "1.0001")>;
