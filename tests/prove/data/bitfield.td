// Four ways to take the low bits of a word, which LLVM's R600 table selects as a bit-field extract.
// Each is wrong for a width of 32, unless `GUARDED` is defined.
include "machine.td"

class Extract<dag left, Instruction extract> : Pat<left, (extract $x, (MOVI 0), $width)> {
#ifdef GUARDED
  let Guard = (setult (not (known_zeros $width)), 32);
#endif
}

defvar rest = (sub 32, i32:$width);
defvar raised = (With<shl, [one_use]> $x, (sub:$rest 32, i32:$width));

def Unsigned  : Extract<(srl raised, $rest), BFE_UINT>;
def Signed    : Extract<(sra raised, $rest), BFE_INT>;
def Mask      : Extract<(and $x, (With<srl, [one_use]> -1, rest)), BFE_UINT>;
def MaskFirst : Extract<(and (With<srl, [one_use]> -1, rest), $x), BFE_UINT>;
