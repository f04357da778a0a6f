// LLVM has no opcodes for the double-precision unit. What only moves a `double` or its sign is logic.

def double_bits : Of1<(i64 (bitconvert (f64 $x)))>;
def double_of   : Of1<(f64 (bitconvert (i64 $x)))>;

defvar F64Sign = (i64 "0x8000000000000000");

def : Expand<(fneg f64:$x), (double_of (xor (double_bits $x), F64Sign))>;
def : Expand<(fabs f64:$x), (double_of (and (double_bits $x), (not F64Sign)))>;
def : Expand<(fcopysign f64:$x, $y),
             (double_of (or (and (double_bits $x), (not F64Sign)), (and (double_bits $y), F64Sign)))>;

def : Expand<(select $c, f64:$x, $y), (double_of (select $c, (double_bits $x), (double_bits $y)))>;
def : Expand<(freeze f64:$x),         (double_of (freeze (double_bits $x)))>;
