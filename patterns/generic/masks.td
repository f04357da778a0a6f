// For targets on which true is all ones, so that `sext` of an `i1` is free and `zext` is not.
#ifndef GENERIC_MASKS_TD
#define GENERIC_MASKS_TD

include "generic/generic.td"

def : Combine<(add i32:$x, (zext i1:$c)), (sub $x, (sext $c))>;
def : Combine<(sub i32:$x, (zext i1:$c)), (add $x, (sext $c))>;

def : Combine<(select $c, (Sole<add> i32:$x, 1), $x),  (sub $x, (sext $c))>;
def : Combine<(select $c, (Sole<add> i32:$x, -1), $x), (add $x, (sext $c))>;

def : Combine<(shl (i32 (zext i1:$c)), imm:$n), (select $c, (shl 1, $n), 0)>;

#endif
