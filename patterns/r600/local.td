// The local data share (LDS) of Evergreen, which ALU instructions address by bytes.

class Lds<list<string> sources, dag outputs, dag meaning> : Instruction {
  let Requires = [FeatureEvergreen];
  let OutOperandList = outputs;
  let InOperandList = !dag(ins, !listsplat(R600_Reg32, !size(sources)), sources);
  let Semantics = [meaning];
  let Format = !interleave(!foreach(source, sources, "{" # source # "}, 0, -1, "), "") # "1, $pred_sel_off, 0";
}

class LdsResult<list<string> sources, dag meaning>
    : Lds<sources, (outs R600_Reg32:$dst), (set i32:$dst, meaning)>;

multiclass LdsRead<SDNode op, Types types> {
  def NAME : LdsResult<["address"], (With<op, [Local]> $address)>;
  def : Pat<(types (With<op, [Local, maybe_volatile]> i32:$address)), (!cast<Instruction>(NAME) $address)>;
}

defm LDS_READ_RET        : LdsRead<load,        Word>;
defm LDS_USHORT_READ_RET : LdsRead<zextloadi16, i32>;
defm LDS_SHORT_READ_RET  : LdsRead<sextloadi16, i32>;
defm LDS_UBYTE_READ_RET  : LdsRead<zextloadi8,  i32>;
defm LDS_BYTE_READ_RET   : LdsRead<sextloadi8,  i32>;

multiclass LdsWrite<SDNode op, Types types> {
  def NAME : Lds<["address", "value"], (outs), (With<op, [Local]> $value, $address)>;
  def : Pat<(With<op, [Local, maybe_volatile]> types:$value, i32:$address),
            (!cast<Instruction>(NAME) $address, $value)>;
}

defm LDS_WRITE       : LdsWrite<store,         Word>;
defm LDS_SHORT_WRITE : LdsWrite<truncstorei16, i32>;
defm LDS_BYTE_WRITE  : LdsWrite<truncstorei8,  i32>;

//===- Atomics --------------------------------------------------------------------------------===//

// A result waits in a queue, and costs the instruction that takes it out.
multiclass LdsAtomic<SDNode op> {
  def NAME : Lds<["address", "value"], (outs), (With<op, [Local]> $address, $value)>;
  def _RET : LdsResult<["address", "value"], (With<op, [Local]> $address, $value)>;

  def : Pat<(With<op, [Local, no_use]> i32:$address, i32:$value), (!cast<Instruction>(NAME) $address, $value)> {
    let AddedComplexity = 1;
  }
  def : Pat<(With<op, [Local]> i32:$address, i32:$value), (!cast<Instruction>(NAME # "_RET") $address, $value)>;
}

defm LDS_WRXCHG   : LdsAtomic<atomic_swap>;
defm LDS_ADD      : LdsAtomic<atomic_load_add>;
defm LDS_SUB      : LdsAtomic<atomic_load_sub>;
defm LDS_MIN_INT  : LdsAtomic<atomic_load_min>;
defm LDS_MAX_INT  : LdsAtomic<atomic_load_max>;
defm LDS_MIN_UINT : LdsAtomic<atomic_load_umin>;
defm LDS_MAX_UINT : LdsAtomic<atomic_load_umax>;
defm LDS_AND      : LdsAtomic<atomic_load_and>;
defm LDS_OR       : LdsAtomic<atomic_load_or>;
defm LDS_XOR      : LdsAtomic<atomic_load_xor>;

def LDS_CMPST_RET : LdsResult<["address", "expected", "new"],
                              (With<atomic_cmp_swap, [Local]> $address, $expected, $new)>;

def : Pat<(With<atomic_cmp_swap, [Local]> i32:$address, i32:$expected, $new),
          (LDS_CMPST_RET $address, $expected, $new)>;
