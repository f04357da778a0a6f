// With `nnan` or `ninf` on the root, the logarithm is poison for a base that has a power.
include "machine.td"

def : Expand<(With<fpow, [relaxed]> f32:$x, $y),
             (With<fexp2, [same_flags]> (fmul $y, (With<flog2, [same_flags]> $x)))>;
