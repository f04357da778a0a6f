// Rules that no solver proves here.
include "machine.td"

def Remainder   : Expand<(urem i32:$a, $b), (sub $a, (mul (udiv $a, $b), $b))>;
def Approximate : Combine<(With<flog, [afn]> f32:$x), (fmul (With<flog2, [afn]> $x), "0.693147181")>;
def EvenCosine  : Combine<(fcos (fneg f32:$x)), (fcos $x)>;

// The left side can match this by its choice of upper bits, though by none that the prover tries.
def OpenBits : Combine<(mul (i32 (anyext i8:$x)), 0x9e3779b1), (or (mul (i32 (zext $x)), 0x9e3779b1), 0xff00)>;
