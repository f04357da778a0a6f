// Moving lanes in and out of vectors. The register allocator makes most of these vanish.

def any_word : PatFrag<(ops), (freeze (i32 (shl 1, 32)))>;

class Subregisters<string mnemonic, dag output, dag inputs, string format, dag meaning> : Instruction {
  let Mnemonic = mnemonic;
  let OutOperandList = output;
  let InOperandList = inputs;
  let Format = format;
  let Semantics = [(set $dst, meaning)];
  let Cost = 0;
}

// `lanes` names the operand that fills each lane, or is empty where nothing does.
class Sequence<RegisterClass registers, list<string> lanes> : Subregisters<
    "REG_SEQUENCE", (outs registers:$dst),
    !foldl((ins), !filter(name, lanes, !not(!empty(name))), inputs, name,
           !con(inputs, !dag(ins, [R600_Reg32], [name]))),
    !interleave(!foreach(n, !filter(n, !range(lanes), !not(!empty(lanes[n]))),
                         "{" # lanes[n] # "}, %subreg.sub" # n), ", "),
    !foldl((build_vector), lanes, vector, name,
           !con(vector, !if(!empty(name), (build_vector (any_word)), !dag(build_vector, [i32], [name]))))>;

def BUILD_XY   : Sequence<R600_Reg64, ["x", "y"]>;
def BUILD_XYZW : Sequence<R600_Reg128, ["x", "y", "z", "w"]>;

// Operands of the instructions that read only some channels.
let Requires = [FeatureEvergreen] in {
  def BUILD_X   : Sequence<R600_Reg128, ["x", "", "", ""]>;
  def BUILD_XW  : Sequence<R600_Reg128, ["x", "", "", "w"]>;
  def BUILD_XZW : Sequence<R600_Reg128, ["x", "", "z", "w"]>;
}

def : Pat<(Pair (build_vector $x, $y)), (BUILD_XY $x, $y)>;
def : Pat<(Quad (build_vector $x, $y, $z, $w)), (BUILD_XYZW $x, $y, $z, $w)>;

multiclass Lanes<Types types, int count, RegisterClass registers, RegisterClass vertical> {
  def EXTRACT_SUBREG_ # NAME
      : Subregisters<"COPY", (outs R600_Reg32:$dst), (ins registers:$vector, i32imm:$lane),
                     "{vector}.sub{lane}", (extractelt $vector, $lane)>;
  def INSERT_SUBREG_ # NAME
      : Subregisters<"INSERT_SUBREG", (outs registers:$dst), (ins registers:$vector, R600_Reg32:$x, i32imm:$lane),
                     "{vector}, {x}, %subreg.sub{lane}", (insertelt $vector, $x, $lane)>;

  let Guard = (setult $lane, count) in {
    def : Pat<(extractelt types:$vector, imm:$lane),
              (!cast<Instruction>("EXTRACT_SUBREG_" # NAME) $vector, $lane)>;
    def : Pat<(insertelt types:$vector, $x, imm:$lane),
              (!cast<Instruction>("INSERT_SUBREG_" # NAME) $vector, $x, $lane)>;
  }

  // A lane that is not a constant goes through the address register.
  def R600_EXTRACT_ELT_ # NAME : Instruction {
    let OutOperandList = (outs R600_Reg32:$dst);
    let InOperandList = (ins vertical:$vector, R600_Reg32:$lane);
    let Semantics = [(set $dst, (freeze (extractelt $vector, $lane)))];
    let Format = "{vector}, {lane}";
  }
  def R600_INSERT_ELT_ # NAME : Instruction {
    let OutOperandList = (outs vertical:$dst);
    let InOperandList = (ins vertical:$vector, R600_Reg32:$x, R600_Reg32:$lane);
    let Semantics = [(set $dst, (insertelt $vector, $x, $lane))];
    let Format = "{vector}, {x}, {lane}";
  }

  def : Pat<(extractelt types:$vector, $lane), (!cast<Instruction>("R600_EXTRACT_ELT_" # NAME) $vector, $lane)>;
  def : Pat<(insertelt types:$vector, $x, $lane),
            (!cast<Instruction>("R600_INSERT_ELT_" # NAME) $vector, $x, $lane)>;
}

defm V2 : Lanes<Pair, 2, R600_Reg64, R600_Reg64Vertical>;
defm V4 : Lanes<Quad, 4, R600_Reg128, R600_Reg128Vertical>;
