// Rules that fold a volatile load. Only the first has another rule to fall back on.
include "../../../examples/toy.td"

def word : PatFrag<(ops i32:$p), (i32 (With<load, [Global, maybe_volatile]> $p))>;
def LOAD     : Inst<(ins GPR:$p), (With<load, [Global]> $p)>;
def LOAD_ADD : Inst<(ins GPR:$a, GPR:$p), (add $a, (With<load, [Global]> $p))>;
def LOAD_MIN : Inst<(ins GPR:$a, GPR:$p), (umin $a, (With<load, [Global]> $p))>;
def ADD_POP  : Inst<(ins GPR:$a, GPR:$b), (ctpop (add $a, $b))>;
def MIN_POP  : Inst<(ins GPR:$a, GPR:$b), (ctpop (umin $a, $b))>;

def : Pat<(word $p), (LOAD $p)>;
def : Pat<(add i32:$a, (word $p)), (LOAD_ADD $a, $p)>;
def : Pat<(umin i32:$a, (word $p)), (LOAD_MIN $a, $p)>;
def : Pat<(ctpop (add i32:$a, $b)), (ADD_POP $a, $b)>;
def : Pat<(ctpop (umin i32:$a, $b)), (MIN_POP $a, $b)>;
