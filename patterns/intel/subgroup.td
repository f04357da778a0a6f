// Operations across the lanes of a thread, which are its sub-group.

def LANE_ID : Register<i32, (lane_id)>;
def : Pat<(lane_id), (results LANE_ID)>;

//===- Shuffles --------------------------------------------------------------------------------===//

class Shuffle<DAGOperand lane, string format> : Instruction {
  let OutOperandList = (outs Dword:$dst);
  let InOperandList = (ins Dword:$a, lane:$lane);
  let Semantics = [(set $dst, (shuffle $a, $lane))];
  let Format = format;
}

// A region with stride 0 broadcasts one lane to all.
def BROADCAST : Shuffle<i32imm, "mov {exec} {dst:ud} {a:ud@lane}">;

// An indirect move. The address register has 16 lanes.
def MOV_INDIRECT : Shuffle<Dword, "shl {exec} {tmp:uw} {lane:uw} 0x2:uw; "
                                # "addr_add {exec 16} {address} &{a:all ud} {tmp:uw} + mov {exec} {dst:ud} {indirect:ud}"> {
  let Cost = 3;
}

def : Pat<(shuffle $a, imm:$lane), (BROADCAST $a, $lane)>;
def : Pat<(shuffle $a, $lane),     (MOV_INDIRECT $a, $lane)>;

//===- Gradients: each four lanes are a 2x2 quad of pixels, row by row ------------------------===//

def in_quad : Of2<(float_of (shuffle $x, (or (and (lane_id), -4), $y)))>;

multiclass Gradient<string name, int neighbour> {
  defvar difference = (seq (bits_of $a):$bits, (fsub (in_quad $bits, neighbour), (in_quad $bits, 0)));

  def _op : IntelOp<name, [f32], [f32], SDNPReads> {
    let Operands = (ops $a);
    let Semantics = difference;
  }
  def NAME : Alu<"add", ["f"], Dword, [Dword], difference> {
    let Format = "add {exec} {dst:f} {a:f quad@" # neighbour # "} (-){a:f quad@0}";
  }
  def : Unary<!cast<SDNode>(NAME # "_op"), f32, !cast<Instruction>(NAME)>;
}

defm GRADIENT_X : Gradient<"gradient_x", 1>;
defm GRADIENT_Y : Gradient<"gradient_y", 2>;

//===- Reductions ------------------------------------------------------------------------------===//

// Inactive lanes are filled with the identity. Each step then combines the upper half of the lanes with the lower.
class Folding<string head, string type, string neutral, string fill> {
  defvar tmp = "{tmp:" # type # "}";
  string Text = "mov {exec unmasked} " # tmp # " " # neutral # ":" # type # "; " # fill # "; "
              # head # " {exec halves} " # tmp # " " # tmp # " {tmp:" # type # " upper}; ";
}

class Reduction<SDNode op, string head, string type, string neutral, string fill = "mov {exec wide} {tmp:ud} {a:ud}">
    : Instruction {
  let OutOperandList = (outs Dword:$dst);
  let InOperandList = (ins Dword:$a);
  let Pattern = [(set $dst, (op $a))];
  let Format = Folding<head, type, neutral, fill>.Text # "mov {exec} {dst:ud} {tmp:ud@0}";
  let Cost = 7;
}

def REDUCE_ADD    : Reduction<reduce_add,  "add", "d",  "0x0">;
def REDUCE_MIN_D  : Reduction<reduce_smin, "min", "d",  "0x7fffffff">;
def REDUCE_MAX_D  : Reduction<reduce_smax, "max", "d",  "0x80000000">;
def REDUCE_MIN_UD : Reduction<reduce_umin, "min", "ud", "0xffffffff">;
def REDUCE_MAX_UD : Reduction<reduce_umax, "max", "ud", "0x0">;
def REDUCE_ADD_F  : Reduction<reduce_fadd, "add", "f",  "0x80000000">;

defvar FillQuietly = "mul {exec wide} {tmp:f} {a:f} 0x3f800000:f";
def REDUCE_MIN_F : Reduction<reduce_fmin, "min", "f", "0x7fc00000", FillQuietly>;
def REDUCE_MAX_F : Reduction<reduce_fmax, "max", "f", "0x7fc00000", FillQuietly>;

def REDUCE_ANY : Instruction {
  let OutOperandList = (outs Flags:$dst);
  let InOperandList = (ins Flags:$p);
  let Pattern = [(set $dst, (any_lane $p))];
  let Format = Folding<"or", "ud", "0x0", "({p}) mov {exec wide} {tmp:ud} 0x1:ud">.Text
             # "cmp.ne {exec} {dst} {tmp:ud@0} 0x0:ud";
  let Cost = 7;
}

//===- Ordering ---------------------------------------------------------------------------------===//

// A software fence suffices: lanes run in lock step, and one thread's messages to an address stay in order.
def LANE_BARRIER : Instruction {
  let Pattern = [(lane_barrier)];
  let Format = "fence_sw";
}
