// Writing global memory, which is a random access target (RAT). R600 and R700 have none.

class Rat<RegisterClass registers, list<dag> effects, string rest = ""> : Instruction {
  let Requires = [FeatureEvergreen];
  let InOperandList = (ins registers:$data, R600_TReg32_X:$index);
  let Semantics = effects;
  let Format = "{data}, {index}" # rest;
}

// An index has 30 bits, and an address no sign.
def global_words : Of1<(srl (i32 $x), 2)>;
def global_bytes : Of1<(With<shl, [nuw]> (i32 $x), 2)>;

def store_words_at : PatFrag<(ops $data, $index), (With<store, [Global]> $data, (global_bytes $index))>;

class StoreSize<int width, ValueType int_type, ValueType float_type, RegisterClass registers> {
  int Width = width;
  ValueType Int = int_type;
  ValueType Float = float_type;
  RegisterClass Registers = registers;
}

foreach size = [StoreSize<32, i32, f32, R600_TReg32_X>, StoreSize<64, v2i32, v2f32, R600_Reg64>,
                StoreSize<128, v4i32, v4f32, R600_Reg128>] in {
  defvar meaning = (store_words_at $data, $index);

  // The last operand would end the program. llc always adds an instruction that does.
  let Unless = [FeatureCayman] in
    def RAT_WRITE_CACHELESS_ # size.Width # _eg : Rat<size.Registers, [meaning], ", {any 0}">;
  let Requires = [FeatureCayman] in
    def RAT_STORE_DWORD # size.Width : Rat<size.Registers, [meaning]>;

  def global_store # size.Width
      : WordAccess<"global_store" # size.Width, 0, [size.Int, i32], SDNPMayStore, (ops $data, $index), meaning>;
  defvar op = !cast<SDNode>("global_store" # size.Width);

  foreach name = ["RAT_WRITE_CACHELESS_" # size.Width # "_eg", "RAT_STORE_DWORD" # size.Width] in
    def : Pat<(op $data, $index), (!cast<Instruction>(name) $data, $index)>;
  let Requires = [FeatureEvergreen] in
    defm : StoreByWords<Global, [WordAddress<(i32 $base), (global_words $base)>], size.Int, size.Float, op>;
}

//===- Parts of a word ------------------------------------------------------------------------===//

def mask_and_or : PatFrag<(ops i32:$bits, i32:$mask, $index),
                          (seq (global_bytes $index):$address,
                               (With<store, [Global]> (or (and (With<load, [Global]> $address), (not $mask)), $bits),
                                                      $address))>;

// The memory does both halves at once, so other work-items may write the word's other bytes.
def RAT_MSKOR : Rat<R600_Reg128, [(mask_and_or (extractelt $data, 0), (extractelt $data, 3), $index)]>;

def global_merge : WordAccess<"global_merge", 0, [i32, i32, i32], SDNPMayStore, (ops $bits, $mask, $index),
                              (mask_and_or $bits, $mask, $index)>;

def : Pat<(global_merge $bits, $mask, $index), (RAT_MSKOR (BUILD_XW $bits, $mask), $index)>;

// A poison value must not spread to the rest of the word.
multiclass StorePart<SDNode op, int bytes, int mask> {
  let Requires = [FeatureEvergreen], AddedComplexity = 10 in {
    def : Expand<(With<op, [Global, Aligned<4>, maybe_volatile]> i32:$value, i32:$address),
                 (global_merge (and (freeze $value), mask), mask, (global_words $address))> { let MayTie = true; }
    def : Expand<(With<op, [Global, Aligned<bytes>, maybe_volatile]> i32:$value, i32:$address),
                 (seq (five_bits (shl $address, 3)):$shift,
                      (global_merge (shl (and (freeze $value), mask), $shift), (shl mask, $shift),
                                    (global_words $address)))>;
  }
}

defm : StorePart<truncstorei8,  1, 0xff>;
defm : StorePart<truncstorei16, 2, 0xffff>;

//===- Atomics --------------------------------------------------------------------------------===//

// Returning the old value takes a buffer that the calling convention does not have. In MIR the data
// register is an output too.
class RatAtomic<dag effect> : Rat<R600_Reg128, [effect, (set $unchanged, (v4i32 $data))]> {
  let OutOperandList = (outs R600_Reg128:$unchanged);
}

multiclass Atomic<SDNode op> {
  def _NORET : RatAtomic<(With<op, [Global]> (global_bytes $index), (extractelt $data, 0))>;
  def : Pat<(With<op, [Global, Aligned<4>, no_use]> i32:$address, i32:$value),
            (!cast<Instruction>(NAME # "_NORET") (BUILD_X $value), (LSHR_eg $address, 2))>;
}

defm RAT_ATOMIC_XCHG_INT : Atomic<atomic_swap>;
defm RAT_ATOMIC_ADD      : Atomic<atomic_load_add>;
defm RAT_ATOMIC_SUB      : Atomic<atomic_load_sub>;
defm RAT_ATOMIC_MIN_INT  : Atomic<atomic_load_min>;
defm RAT_ATOMIC_MAX_INT  : Atomic<atomic_load_max>;
defm RAT_ATOMIC_MIN_UINT : Atomic<atomic_load_umin>;
defm RAT_ATOMIC_MAX_UINT : Atomic<atomic_load_umax>;
defm RAT_ATOMIC_AND      : Atomic<atomic_load_and>;
defm RAT_ATOMIC_OR       : Atomic<atomic_load_or>;
defm RAT_ATOMIC_XOR      : Atomic<atomic_load_xor>;

def RAT_ATOMIC_CMPXCHG_INT_NORET
    : RatAtomic<(With<atomic_cmp_swap, [Global]> (global_bytes $index), (extractelt $data, 3), (extractelt $data, 0))>;

// Cayman reads the expected value from Z instead.
def : Pat<(With<atomic_cmp_swap, [Global, Aligned<4>, no_use]> i32:$address, i32:$expected, $new),
          (RAT_ATOMIC_CMPXCHG_INT_NORET (BUILD_XZW $new, $expected, $expected), (LSHR_eg $address, 2))>;
