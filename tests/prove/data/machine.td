// A machine with no rules. Each other file here adds rules that all get one verdict.
include "dagsel.td"

def Machine : Target<"machine">;
#ifdef FLUSH
def Flush : Feature<"flush"> { let FlushesDenormals = true; } def : Processor<"machine", [Flush]>;
#else
def : Processor<"machine", []>;
#endif

def GPR : RegisterClass<[i32, f32, i1]>;

class Inst<dag operands, dag meaning> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = operands;
  let Semantics = [(set i32:$dst, meaning)];
}

class FloatInst<dag operands, dag meaning> : Inst<operands, meaning> {
  let Semantics = [(set f32:$dst, meaning)];
}

class Effect<dag operands, dag meaning> : Instruction {
  let InOperandList = operands;
  let Semantics = [meaning];
}

def MOVI : Inst<(ins i32imm:$value), (i32 $value)>;
def ADD  : Inst<(ins GPR:$a, GPR:$b), (add $a, $b)>;
def SHL  : Inst<(ins GPR:$a, GPR:$b), (shl $a, (and $b, 31))>;

// As on Evergreen, the offset and the width are read modulo 32.
def bits_at : PatFrag<(ops i32:$x, $offset, $width), (and (srl $x, (and $offset, 31)), (sub (shl 1, (and $width, 31)), 1))>;
def field_sign : PatFrag<(ops i32:$width), (srl (shl 1, (and $width, 31)), 1)>;

def BFE_UINT : Inst<(ins GPR:$x, GPR:$offset, GPR:$width), (bits_at $x, $offset, $width)>;
def BFE_INT  : Inst<(ins GPR:$x, GPR:$offset, GPR:$width),
                    (sub (xor (bits_at $x, $offset, $width), (field_sign $width)), (field_sign $width))>;

def LOAD  : Inst<(ins GPR:$p), (With<load, [Global]> i32:$p)>;
def STORE : Effect<(ins GPR:$x, GPR:$p), (With<store, [Global]> i32:$x, i32:$p)>;
def JUMP_IF_ZERO : Effect<(ins GPR:$x, brtarget:$yes, brtarget:$no), (brcond (seteq i32:$x, 0), $yes, $no)>;

// Both arms use one load.
def LOAD_NEGATED : Inst<(ins GPR:$p, GPR:$negate),
                        (select (seteq i32:$negate, 0), (With<load, [Global]>:$word i32:$p), (sub 0, $word))>;

def RECIPROCAL : FloatInst<(ins GPR:$x), (With<fdiv, [Accuracy<"1.0">]> "1.0", $x)>;

def any_load  : With<load, [Global, maybe_volatile]>;
def any_store : With<store, [Global, maybe_volatile]>;
class Reassoc<SDNode op> : With<op, [reassoc]>;

class CombineIf<dag left, dag right, dag guard> : Combine<left, right> { let Guard = guard; }
