// Addresses, loads, stores and atomics. There is one memory, and every access is aligned.

foreach base = Bases in
  def : Memory<Generic> {
    let Requires = base.Requires;
    let Unless = base.Unless;
    let Includes = [Global, Constant, Private];
    let Number = 0;
    let Pointer = base.Type;
    let Widest = 8;
    let AtomicLoadsAndStores = true;
  }

// An aligned access is atomic. `insert-fences` has put its ordering into fences.
class Does<SDNode op>   : With<op, [Generic, MemoryOrder<"monotonic">]>;
class Atomic<SDNode op> : With<op, [Generic, MemoryOrder<"monotonic">, maybe_volatile]>;
class Plain<SDNode op>  : With<op, [Generic, not_atomic, maybe_volatile]>;

// `%hi(symbol + offset)` and `%lo(symbol + offset)` add up to that address. The linker refuses one
// that is beyond their reach.
def high_part : Of1<(sub $x, (low12 $x))>;

class Holding<ValueType type, SDNode leaf> : Operand<type> { let Leaf = leaf; }
class RegisterOrSlot<RegisterClass registers> : RegisterOrImmediate<registers> { let Leaf = frame_address; }

foreach base = Bases in {
  defvar N = base.Bits;
  defvar XLen = base.Type;

  // A register or a stack slot, and an offset.
  def Address#N : ComplexPattern<XLen, (outs RegisterOrSlot<base.GPR>:$base, base.Imm:$offset),
                                 (add XLen:$base, (low12 $offset))> {
    let Listing = (spell $offset, "(", $base, ")");
  }
  def Symbol#N : ComplexPattern<XLen, (outs Holding<XLen, global_address>:$name, base.Imm:$offset), (add $name, $offset)> {
    let Listing = (spell $name, (spell_by (seteq $offset, 0), (spell "+", $offset)));
  }
  defvar Address = !cast<ComplexPattern>("Address" # N);
  defvar Symbol = !cast<ComplexPattern>("Symbol" # N);
  def : Spelling<Symbol, "mir", (spell $name, (spell_by (seteq $offset, 0), (spell " + ", $offset)))>;

  def LUI_HI#N : Computes<"LUI", base.GPR, (ins Symbol:$symbol), (high_part $symbol)> {
    let Format = "lui {rd}, %hi({symbol})";
    let MirFormat = "target-flags(riscv-hi) {symbol:mir}";
  }
  // llc keeps the two instructions together, so that it can repeat them in place of a spill.
  def LA#N : Computes<"PseudoMovAddr", base.GPR, (ins Symbol:$symbol), (XLen $symbol)> {
    let Format = "lla {rd}, {symbol}";
    let MirFormat = "target-flags(riscv-hi) {symbol:mir}, target-flags(riscv-lo) {symbol:mir}";
    let Cost = 2;
  }
  def SLOT#N : Computes<"ADDI", base.GPR, (ins Holding<XLen, frame_address>:$slot, base.Imm:$offset),
                        (add $slot, (low12 $offset))>;

  let Requires = base.Requires, Unless = base.Unless in {
    def : Alternative<Address, (plus (XLen frame_address:$slot), simm12:$offset), (outs $slot, $offset)>;
    def : Alternative<Address, (plus XLen:$base, simm12:$offset),                 (outs $base, $offset)>;
    def : Alternative<Address, (XLen frame_address:$slot),                        (outs $slot, 0)>;
    def : Alternative<Address, (XLen $base),                                      (outs $base, 0)>;

    def : Pat<(XLen global_address:$name), (Of<"LA", base>.I (Symbol $name, 0))>;
    // Near offsets share the symbol's address. A far one might be out of the relocations' reach.
    def : Pat<(plus (XLen global_address:$name), imm:$offset), (Of<"LA", base>.I (Symbol $name, $offset))> {
      let Guard = (and (setult $offset, 0x100000), (not (fits12 $offset)));
      let AddedComplexity = 1;
    }
    def : Pat<(XLen frame_address:$slot), (Of<"SLOT", base>.I $slot, 0)>;
    def : Pat<(plus (XLen frame_address:$slot), simm12:$offset), (Of<"SLOT", base>.I $slot, $offset)>;
  }
}

// A load from any address, and one whose offset is the `%lo` of a symbol. `loaded` reads `$x`.
multiclass Load<string name, Base base, RegisterClass registers, PatFrag loaded, list<PatFrags> lefts> {
  defvar Address = !cast<ComplexPattern>("Address" # base.Bits);
  defvar Symbol = !cast<ComplexPattern>("Symbol" # base.Bits);
  def name # base.Bits : Computes<name, registers, (ins Address:$address), (loaded $address)>;
  def name # _LO # base.Bits
      : Computes<name, registers, (ins base.GPR:$high, Symbol:$symbol), (loaded (add $high, (low12 $symbol)))> {
    let Format = !tolower(name) # " {rd}, %lo({symbol})({high})";
    let MirFormat = "{high}, target-flags(riscv-lo) {symbol:mir}";
  }
  foreach left = lefts in {
    def : Pat<(left base.Type:$p), (!cast<Instruction>(name # base.Bits) $p)>;
    def : Pat<(left (base.Type global_address:$g)),
              (!cast<Instruction>(name # "_LO" # base.Bits) (Of<"LUI_HI", base>.I (Symbol $g, 0)), (Symbol $g, 0))>;
  }
}

// `stored` writes `$x` at `$y`.
multiclass Store<string name, Base base, RegisterClass registers, PatFrag stored, PatFrags left> {
  defvar Address = !cast<ComplexPattern>("Address" # base.Bits);
  defvar Symbol = !cast<ComplexPattern>("Symbol" # base.Bits);
  def name # base.Bits : Inst<name, (outs), (ins registers:$value, Address:$address), [(stored $value, $address)]>;
  def name # _LO # base.Bits : Inst<name, (outs), (ins registers:$value, base.GPR:$high, Symbol:$symbol),
                                    [(stored $value, (add $high, (low12 $symbol)))]> {
    let Format = !tolower(name) # " {value}, %lo({symbol})({high})";
    let MirFormat = "{value}, {high}, target-flags(riscv-lo) {symbol:mir}";
  }
  def : Pat<(left $value, base.Type:$p), (!cast<Instruction>(name # base.Bits) $value, $p)>;
  def : Pat<(left $value, (base.Type global_address:$g)),
            (!cast<Instruction>(name # "_LO" # base.Bits) $value, (Of<"LUI_HI", base>.I (Symbol $g, 0)), (Symbol $g, 0))>;
}

class Loads<Types type, SDNode op = load> : PatFrags<(ops $x), [(type (Plain<op> $x)), (type (Atomic<op> $x))]>;
class Stores<Types type, SDNode op = store> : PatFrags<(ops $x, $y), [(Plain<op> (type $x), $y), (Atomic<op> (type $x), $y)]>;

foreach base = Bases in {
  foreach width = [8, 16] in {
    defvar name = !if(!eq(width, 8), "LB", "LH");
    defvar signed = !cast<SDNode>("sextloadi" # width);
    defvar unsigned = !cast<SDNode>("zextloadi" # width);
    // No `Combine` may merge a volatile load with its extension.
    defvar extended = Of1<(sra (shl (i32 (Plain<unsigned> $x)), !sub(32, width)), !sub(32, width))>;
    defm "" : Load<name, base, base.GPR, Of1<(Does<signed> $x)>, [Loads<i32, signed>, extended]>;
    defm "" : Load<name # "U", base, base.GPR, Of1<(Does<unsigned> $x)>, [Loads<i32, unsigned>]>;
  }
  defm "" : Store<"SB", base, base.GPR, Of2<(Does<truncstorei8> $x, $y)>, Stores<i32, truncstorei8>>;
  defm "" : Store<"SH", base, base.GPR, Of2<(Does<truncstorei16> $x, $y)>, Stores<i32, truncstorei16>>;
  defm "" : Store<"SW", base, base.GPR, Of2<(Does<store> i32:$x, $y)>, Stores<i32>>;

  defm "" : Load<"FLW", base, FPR32, Of1<(Does<load> $x)>, [Loads<f32>]>;
  defm "" : Store<"FSW", base, FPR32, Of2<(Does<store> $x, $y)>, Stores<f32>>;
}

defm "" : Load<"LW", RV32, GPR32, Of1<(Does<load> $x)>, [Loads<i32>]>;
defm "" : Load<"LW", RV64, GPR64, Of1<(sext (i32 (Does<load> $x)))>, [Loads<i32>]>;
defm "" : Load<"LWU", RV64, GPR64, Of1<(zext (i32 (Does<load> $x)))>, [Of1<(zext64 (i32 (Plain<load> $x)))>]>;
defm "" : Load<"LD", RV64, GPR64, Of1<(Does<load> $x)>, [Loads<i64>]>;
defm "" : Store<"SD", RV64, GPR64, Of2<(Does<store> $x, $y)>, Stores<i64>>;
defm "" : Load<"FLD", RV64, FPR64, Of1<(Does<load> $x)>, [Loads<f64>]>;
defm "" : Store<"FSD", RV64, FPR64, Of2<(Does<store> $x, $y)>, Stores<f64>>;

def : Pat<(i64 (build_pair (i32 (Plain<load> i64:$p)), $high)), (OR64 (LWU64 $p), (SLLI64 $high, 32))>;

def : Combine<(i64 (sext (i8 (Sole<load> Pointer:$p)))),  (sext (i32 (sextloadi8 $p)))>;
def : Combine<(i64 (sext (i16 (Sole<load> Pointer:$p)))), (sext (i32 (sextloadi16 $p)))>;

//===- Ordering -------------------------------------------------------------------------------===//

def FENCE : Inst<"FENCE", (outs), (ins), [(fence)]> {
  let Format = "fence rw, rw";
  let MirFormat = "3, 3";
}
def : Pat<(fence), (FENCE)>;

foreach type = [i32, i64] in {
  defvar size = !if(!eq(type, i32), "W", "D");
  defvar extended = Widen<RV64, type>.Op;

  let Requires = [HasA] in {
    foreach entry = [["swap", "SWAP"], ["load_add", "ADD"], ["load_and", "AND"], ["load_or", "OR"], ["load_xor", "XOR"],
                     ["load_min", "MIN"], ["load_max", "MAX"], ["load_umin", "MINU"], ["load_umax", "MAXU"]] in {
      defvar op = !cast<SDNode>("atomic_" # entry[0]);
      defvar name = "AMO" # entry[1] # "_" # size;
      def name : Computes<name, GPR64, (ins GPR64:$value, GPR64:$address),
                          (extended (Does<op> $address, type:$value))> {
        let Format = !tolower("AMO" # entry[1] # "." # size) # " {rd}, {value}, ({address})";
      }
      def : Pat<(Atomic<op> i64:$p, type:$value), (!cast<Instruction>(name) $value, $p)>;
    }

    // llc expands it into a loop after allocating registers. The last operand is the ordering.
    defvar name = "PseudoCmpXchg" # !substr(type.Name, 1);
    def name : Inst<name, (outs GPR64:$rd, GPR64:$scratch), (ins GPR64:$address, GPR64:$old, GPR64:$new),
                    [(set $rd, (extended (Does<atomic_cmp_swap> $address, type:$old, type:$new))),
                     (set $scratch, (freeze (i64 (shl 1, 64))))]> {
      defvar width = !tolower(size);
      let Format = "1: lr." # width # " {rd}, ({address})\n\tbne {rd}, {old}, 2f\n\tsc." # width
                 # " {scratch}, {new}, ({address})\n\tbnez {scratch}, 1b\n2:";
      let MirFormat = "{address}, {old}, {new}, 2";
    }
    // The loop compares whole registers.
    def : Pat<(Atomic<atomic_cmp_swap> i64:$p, type:$old, $new),
              (!cast<Instruction>(name) $p, !if(!eq(type, i32), (ADDIW $old, 0), (type $old)), $new)>;
  }
}
