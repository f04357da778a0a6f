// Atomic messages. Each has up to two data operands, and returns the old value only if that is used.

// An atomic message is only monotonic. The pass `insert-fences` adds the fences for stronger orderings.
defvar Monotonic = MemoryOrder<"monotonic">;

// `old` and `lsc` name the operation in the pre-LSC and the LSC messages. The message sends `count`
// values, and performs `op` on `operands`. `sign` is the prefix of the values' vISA type.
class AtomicOp<SDNode op, string old, string lsc, int count = 1, dag operands = (ops $a), string sign = "u"> {
  SDNode Op = op;
  string Old = old;
  string Lsc = lsc;
  int Count = count;
  dag Operands = operands;
  string Sign = sign;
}

defvar AtomicOps = [
  AtomicOp<atomic_load_add,  "add",     "iadd">,
  AtomicOp<atomic_load_sub,  "sub",     "isub">,
  AtomicOp<atomic_load_add,  "inc",     "iinc", 0, (ops 1)>,
  AtomicOp<atomic_load_add,  "dec",     "idec", 0, (ops -1)>,
  AtomicOp<atomic_load_and,  "and",     "and">,
  AtomicOp<atomic_load_or,   "or",      "or">,
  AtomicOp<atomic_load_xor,  "xor",     "xor">,
  AtomicOp<atomic_load_umin, "min",     "umin">,
  AtomicOp<atomic_load_umax, "max",     "umax">,
  AtomicOp<atomic_load_min,  "minsint", "smin", sign = "">,
  AtomicOp<atomic_load_max,  "maxsint", "smax", sign = "">,
  AtomicOp<atomic_swap,      "xchg",    "store">,
  AtomicOp<atomic_cmp_swap,  "cmpxchg", "icas", 2, (ops $a, $b)>];

// In `format`, `RESULT` is a placeholder for the destination of the old value.
multiclass Atomic<AtomicOp op, Port port, Data data, string format, string result, string nowhere> {
  defvar space = port.Space;
  defvar type = data.Type;
  defvar pointer = port.PointerType;
  defvar registers = data.Registers;
  defvar addresses = !if(!eq(pointer, i64), Qword, Dword);
  defvar names = Sources<op.Count>.Names;
  defvar inputs = !con((ins addresses:$address), !dag(ins, !listsplat(registers, op.Count), names));
  defvar operands = !con((ops pointer:$address), op.Operands);
  defvar given = !dag(ops, ?, !listconcat(["address"], names));
  defvar name = NAME # "_ATOMIC_" # !toupper(op.Lsc) # "_" # port.Name # "_" # data.Name;
  defvar meaning = (type !setdagop(operands, With<op.Op, [space, Monotonic]>));

  def NAME # "_ATOMIC_" # !toupper(op.Lsc) # "_" # port.Name # "_" # data.Name : Instruction {
    let OutOperandList = (outs registers:$dst);
    let InOperandList = inputs;
    let Semantics = [(set $dst, meaning)];
    let Format = !subst("RESULT", result, format);
  }
  def NAME # "_ATOMIC_" # !toupper(op.Lsc) # "_" # port.Name # "_" # data.Name # "_NULL" : Instruction {
    let InOperandList = inputs;
    let Semantics = [meaning];
    let Format = !subst("RESULT", nowhere, format);
  }

  def : Pat<(type !setdagop(operands, With<op.Op, [space, Monotonic, maybe_volatile]>)),
            !setdagop(given, !cast<Instruction>(name))>;
  def : Pat<(type !setdagop(operands, With<op.Op, [space, Monotonic, maybe_volatile, no_use]>)),
            !setdagop(given, !cast<Instruction>(name # "_NULL"))>;
}

foreach op = AtomicOps in
  foreach data = [OneDword, OneQword] in {
    defvar type = op.Sign # !if(!eq(data, OneQword), "q", "d");

    // For compare-and-swap, the pre-LSC messages take the new value before the expected one.
    defvar a = "{a:raw " # type # "}";
    defvar sources = ["%null.0 %null.0", a # " %null.0", "{b:raw " # type # "} " # a][op.Count];
    defvar result = "{dst:raw " # type # "}";

    let Unless = [HasLsc] in
      if !eq(data, OneDword) then
        foreach port = [LocalPort, Port32] in
          defm HDC : Atomic<op, port, data,
                            "dword_atomic." # op.Old # " {exec} " # port.Surface # " " # port.Base # " " # sources # " RESULT",
                            result, "%null.0">;

    let Requires = [Gen8], Unless = [HasLsc] in
      defm HDC : Atomic<op, Port64, data,
                        "svm_atomic." # op.Old # !if(!eq(data, OneQword), ".64", "") # " {exec 8} {address:raw uq}"
                        # " RESULT " # sources, result, "%null.0">;

    defvar whole = "{a:whole " # type # "}";
    let Requires = [HasLsc] in
      foreach port = !if(!eq(data, OneQword), [Port64], [LocalPort, Port32, Port64]) in
        defm LSC : Atomic<op, port, data,
                          "lsc_atomic_" # op.Lsc # "." # port.Unit # " {exec} RESULT:" # data.Lsc # " "
                          # !subst("+" # port.Offset, "", LscAddress<port>.Text) # " "
                          # ["%null %null", whole # " %null", whole # " {b:whole " # type # "}"][op.Count],
                          "{dst:whole " # type # "}", "%null">;
  }

//===- Under a predicate ----------------------------------------------------------------------===//

// `atomic_add_if p, address, value, old` accesses global memory. Lanes in which `p` is false return `old`.
multiclass PredicatedAtomic<AtomicOp op> {
  defvar meaning = (select $p, (i32 (With<op.Op, [Global, Monotonic]> i32:$address, $a)), $old);
  defvar name = "atomic_" # op.Old # "_if";

  def _op : IntelOp<name, [i32], [i1, i32, i32, i32], SDNPWrites # [SDNPPerLane]> {
    let Operands = (ops $p, $address, $a, $old);
    let Semantics = meaning;
  }
  defvar predicated = !cast<SDNode>(NAME # "_op");

  foreach family = ["HDC", "LSC"] in {
    defvar plain = !cast<Instruction>(family # "_ATOMIC_" # !toupper(op.Lsc) # "_A32_D");
    def "_" # family : Instruction {
      let Requires = plain.Requires;
      let Unless = plain.Unless;
      let OutOperandList = plain.OutOperandList;
      let InOperandList = !con((ins Predicate:$p), plain.InOperandList, (ins Dword:$old));
      let Semantics = [(set $dst, meaning)];
      let Format = "mov {exec} {dst:ud} {old:ud}; ({p}) " # plain.Format;
    }
    foreach left = [(predicated $p, $address, $a, $old), (select $p, (predicated $p, $address, $a, $_unused), $old)] in
      def : Pat<left, (!cast<Instruction>(NAME # "_" # family) $p, $address, $a, $old)>;
  }
}

foreach op = AtomicOps in
  if !eq(op.Count, 1) then
    defm ATOMIC_ # !toupper(op.Lsc) # _IF : PredicatedAtomic<op>;
