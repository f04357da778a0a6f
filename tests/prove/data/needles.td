// Mistakes that show on so few inputs that only a solver finds them.
include "machine.td"

def OneInput : Combine<(seteq (xor i32:$x, (add (shl $x, 7), 0x1234567)), 0x7654321), (results 0)>;
def OneConstant : CombineIf<(add i32:$x, imm:$c), (results $x),
                            (seteq (xor $c, (add (shl $c, 7), 0x1234567)), 0x7654321)>;
