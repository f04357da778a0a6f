// Vectors, which exist only as message data. Extracting a component is free, and building a vector takes moves.

multiclass Components<Types types, RegisterClass registers, int count> {
  defvar names = Sources<count>.Names;

  def COLLECT # NAME : Instruction {
    let OutOperandList = (outs registers:$dst);
    let InOperandList = !dag(ins, !listsplat(PlainOrImm, count), names);
    let Semantics = [(set $dst, !dag(build_vector, ?, names))];
    let Format = !interleave(!foreach(n, !range(count), "mov {exec wide} {dst:ud." # n # "} {" # names[n] # ":ud}"), "; ");
    let Cost = count;
  }
  def COMPONENT # NAME : View<(outs Dword:$dst), (ins registers:$a, i32imm:$index), (extractelt $a, $index), "{a:ud.index}">;

  def : Pat<(types !dag(build_vector, ?, names)), !dag(!cast<Instruction>("COLLECT" # NAME), ?, names)>;
  def : Combine<(types !dag(build_vector, !foreach(n, !range(count), (extractelt types:$v, n)), ?)), (results $v)>;
  def : PatIf<(extractelt types:$a, imm:$index), (!cast<Instruction>("COMPONENT" # NAME) $a, $index), (setult $index, count)>;
}

defm "2" : Components<Pair, Dwords2, 2>;
defm "4" : Components<Quad, Dwords4, 4>;
defm "8" : Components<v8i32, Dwords8, 8>;

def COLLECT_Q : Alu<"mov", ["uq"], Qwords2, [Qword, Qword], (v2i64 (build_vector $a, $b))> {
  let Requires = [HasLong];
  let Format = "mov {exec wide} {dst:uq.0} {a:uq}; mov {exec wide} {dst:uq.1} {b:uq}";
  let Cost = 2;
}
def COMPONENT_Q : View<(outs Qword:$dst), (ins Qwords2:$a, i32imm:$index), (extractelt $a, $index), "{a:uq.index}">;

def : Pat<(LongPair (build_vector $a, $b)), (COLLECT_Q $a, $b)>;
def : PatIf<(extractelt LongPair:$a, imm:$index), (COMPONENT_Q $a, $index), (setult $index, 2)>;
