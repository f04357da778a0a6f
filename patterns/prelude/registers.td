// Register banks, copies, tuples and subregisters.

// A register file. A value moves freely between the classes of one bank, and to another bank only
// through a `Copy`. The classes that name no bank share one.
class RegisterBank {
  // Whether a register holds one value for all lanes. A rule that uses the bank then matches only
  // if the values that it puts there are uniform.
  bit Uniform = false;
}

// `instruction` moves a value from one class to another. It has one output and one input.
class Copy<RegisterClass from, RegisterClass to, Instruction instruction> : MachineProperty {
  RegisterClass From = from;
  RegisterClass To = to;
  Instruction Mover = instruction;
  // What the prover checks.
  dag Left = (to (freeze from:$x));
  dag Right = (instruction $x);
  int AddedComplexity = 0;
  string Unproved = ?;
}

// An operand that takes a constant or a register of `bank` can also read a register of `sources`
// in place. One instruction reads at most `width` different such registers and literals.
class OperandBus<RegisterBank bank, list<RegisterBank> sources, int width> : MachineProperty {
  RegisterBank Bank = bank;
  list<RegisterBank> Sources = sources;
  int Width = width;
  // The name of the fields that hold a literal, unless they are zero.
  string Literal = ?;
}

// Makes `split-phis` carry an `i64` as two `i32`, though a register could hold it.
class HalvePhis : MachineProperty;

// One part of a tuple, counted from the lowest bits.
class SubRegIndex<int index> {
  int Index = index;
}
foreach index = 0...15 in
  def sub#index : SubRegIndex<index>;

// Consecutive registers of the class `part`, in its bank.
class RegisterTuples<RegisterClass part, list<SubRegIndex> indices, list<ValueType> types>
    : RegisterClass<types> {
  let Bank = part.Bank;
  let Requires = part.Requires;
  let Unless = part.Unless;
  RegisterClass Part = part;
  list<SubRegIndex> Indices = indices;
  // The semantics below read a tuple as a vector of its parts.
  ValueType PartType = !head(part.RegTypes);
  defvar vector = "v" # !size(indices) # PartType.Name;
  ValueType AsVector = !cast<ValueType>(!if(!exists<ValueType>(vector), vector, PartType.Name));
  assert !exists<ValueType>(vector), "a tuple has 2, 3, 4, 8 or 16 parts";
  assert !foldl(true, !range(indices), holds, n, !and(holds, !eq(indices[n].Index, n))),
         "the indices of a tuple are sub0, sub1 and so on, in order";
}

// An instruction that the register allocator removes. A rule names one with its arguments, as in
// `(EXTRACT_SUBREG<VReg64, sub1> $pair)`.
class SubregisterOp<string mnemonic, RegisterTuples tuple, string suffix = ""> : Instruction {
  string Name = mnemonic # "_" # !cast<string>(tuple) # suffix;
  let Mnemonic = mnemonic;
  let Cost = 0;
}

class REG_SEQUENCE<RegisterTuples tuple> : SubregisterOp<"REG_SEQUENCE", tuple> {
  defvar names = !foreach(index, tuple.Indices, !cast<string>(index));
  let OutOperandList = (outs tuple:$dst);
  let InOperandList = !dag(ins, !listsplat(tuple.Part, !size(names)), names);
  let Semantics = [(set $dst, (bitconvert (tuple.AsVector !dag(build_vector, ?, names))))];
  string MirFormat = !interleave(!foreach(name, names, "{" # name # "}, %subreg." # name), ", ");
}

class EXTRACT_SUBREG<RegisterTuples tuple, SubRegIndex index>
    : SubregisterOp<"EXTRACT_SUBREG", tuple, "_" # !cast<string>(index)> {
  let OutOperandList = (outs tuple.Part:$dst);
  let InOperandList = (ins tuple:$tuple);
  let Semantics = [(set $dst, (extractelt (tuple.AsVector (bitconvert $tuple)), index.Index))];
  assert !lt(index.Index, !size(tuple.Indices)), "the tuple has no such part";
  let Mnemonic = "COPY";
  let Format = "copy {dst}, {tuple}." # !cast<string>(index);
  string MirFormat = "{tuple}." # !cast<string>(index);
}

class INSERT_SUBREG<RegisterTuples tuple, SubRegIndex index>
    : SubregisterOp<"INSERT_SUBREG", tuple, "_" # !cast<string>(index)> {
  let OutOperandList = (outs tuple:$dst);
  let InOperandList = (ins tuple:$tuple, tuple.Part:$part);
  let Semantics = [(set $dst, (bitconvert (insertelt (tuple.AsVector (bitconvert $tuple)), $part, index.Index)))];
  assert !lt(index.Index, !size(tuple.Indices)), "the tuple has no such part";
  let Format = "INSERT_SUBREG {dst}, {tuple}, {part}, " # !cast<string>(index);
  string MirFormat = "{tuple}, {part}, %subreg." # !cast<string>(index);
}
