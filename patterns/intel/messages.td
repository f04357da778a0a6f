// Loads and stores: messages to a data port, with an address for each lane.

//===- Addresses ------------------------------------------------------------------------------===//

def near_offset : ImmLeaf<Pointer, (setult $imm, 0x8000)>;

// An address operand: a payload with an address for each lane, and a constant offset that the message adds.
class AddressForm<ValueType type, RegisterClass registers, Operand offsets>
    : ComplexPattern<type, (outs registers:$value, offsets:$offset), (add $value, $offset)> {
  let Listing = (spell "[", $value, (spell_by (seteq $offset, 0), (spell " + ", $offset)), "]");
}

def Offsets : AddressForm<i32, Dword, i32imm>;
def : Alternative<Offsets, (Sole<add> i32:$base, near_offset:$offset), (outs $base, $offset)>;
def : Alternative<Offsets, (i32 $base), (outs $base, 0)>;

def Addresses : AddressForm<i64, Qword, i64imm>;
def : Alternative<Addresses, (Sole<add> i64:$base, near_offset:$offset), (outs $base, $offset)> {
  let Requires = [HasLsc, HasLong];
}
def : Alternative<Addresses, (i64 $base), (outs $base, 0)>;

// How messages access one address space, with one type of pointer.
class Port<string name, AddressSpace space, ValueType pointer, DAGOperand address> {
  string Name = name;
  AddressSpace Space = space;
  ValueType PointerType = pointer;
  DAGOperand Address = address;
  // The vISA statements that precede the message, and the message's text for its addresses and its offset.
  string Setup = "";
  string Base = "{address:raw " # !if(!eq(pointer, i64), "uq", "ud") # "}";
  string Offset = "{address_offset}";
  // A pre-LSC message names a surface. A load/store cache (LSC) message names a unit and an address model.
  string Surface = "";
  string Unit = "ugm";
  string Model = "flat";
}

def LocalPort : Port<"SLM", Local, i32, Offsets> {
  let Surface = "%slm";
  let Unit = "slm";
}

// Each lane has a stack frame in the surface at binding-table entry 0.
def PrivatePort : Port<"PRIVATE", Private, i32, IntOrImm> {
  let Setup = "add {exec} {tmp:ud} {frame} {address:d}; ";
  let Base = "{tmp:raw ud}";
  let Offset = "0";
  let Surface = "{frames}";
  let Model = "bti(0x0)";
}

// `%scratch` is vISA's name for the stateless surface.
let Surface = "%scratch" in {
  def Port32         : Port<"A32",          Global,   i32, Offsets>;
  def ConstantPort32 : Port<"CONSTANT_A32", Constant, i32, Offsets>;
}
def Port64         : Port<"A64",          Global,   i64, Addresses>;
def ConstantPort64 : Port<"CONSTANT_A64", Constant, i64, Addresses>;

//===- Loads and stores -----------------------------------------------------------------------===//

// The data that one lane loads or stores, and its spelling in surface, SVM and LSC messages.
class Data<string name, list<ValueType> types, RegisterClass registers, string surface, string svm, string lsc,
           int align = 4> {
  string Name = name;
  ValueType Type = !head(types);
  Types AllTypes = TypeSet<types>;
  RegisterClass Registers = registers;
  string Surface = surface;
  string Svm = svm;
  string Lsc = lsc;
  Aligned Alignment = Aligned<align>;
  bit IsScattered = !eq(align, 1);
  bit HasQwords = !empty(surface);
  bit IsScalar = !or(!eq(registers, Dword), !eq(registers, Qword));
  string Element = !if(HasQwords, "uq", "ud");
}

// Scattered messages need no alignment. A byte or a word occupies the low bits of a dword in the payload.
def Byte       : Data<"B",  [i8],           Dword,   "_scaled.1",     "1.1", "d8c32",  1>;
def Word       : Data<"W",  [i16],          Dword,   "_scaled.2",     "1.2", "d16c32", 1>;
def FourBytes  : Data<"B4", [i32, f32],     Dword,   "_scaled.4",     "1.4", "d32",    1>;
def OneDword   : Data<"D",  [i32, f32],     Dword,   "4_scaled.R",    "4.1", "d32">;
def TwoDwords  : Data<"D2", [v2i32, v2f32], Dwords2, "4_scaled.RG",   "4.2", "d32x2">;
def FourDwords : Data<"D4", [v4i32, v4f32], Dwords4, "4_scaled.RGBA", "4.4", "d32x4">;
def OneQword   : Data<"Q",  [i64, f64],     Qword,   "",              "8.1", "d64",    8>;
def TwoQwords  : Data<"Q2", [v2i64, v2f64], Qwords2, "",              "8.2", "d64x2",  8>;

// A cache may serve these messages, so they are not atomic. `expand-atomics` lowers atomic loads and stores.
multiclass Accesses<Port port, Data data, string read, string write> {
  defvar space = port.Space;
  defvar type = data.Type;
  defvar types = data.AllTypes;
  defvar pointer = port.PointerType;
  defvar address = port.Address;
  defvar registers = data.Registers;
  defvar suffix = "_" # port.Name # "_" # data.Name;

  def NAME # _LOAD # suffix : Instruction {
    let OutOperandList = (outs registers:$dst);
    let InOperandList = (ins address:$address);
    let Semantics = [(set type:$dst, (With<load, [space, not_atomic]> $address))];
    let Format = port.Setup # read;
  }
  def : Pat<(types (With<load, [space, data.Alignment, maybe_volatile, not_atomic]> pointer:$address)),
            (!cast<Instruction>(NAME # "_LOAD" # suffix) $address)> { let MayTie = data.IsScattered; }

  if !ne(space, Constant) then {
    def NAME # _STORE # suffix : Instruction {
      let InOperandList = (ins address:$address, registers:$data);
      let Semantics = [(With<store, [space, not_atomic]> type:$data, $address)];
      let Format = port.Setup # write;
    }
    def : Pat<(With<store, [space, data.Alignment, maybe_volatile, not_atomic]> types:$data, pointer:$address),
              (!cast<Instruction>(NAME # "_STORE" # suffix) $address, $data)> { let MayTie = data.IsScattered; }
  }
}

class LscAddress<Port port> {
  string Text = port.Model # "[" # !subst(":raw", ":whole", port.Base) # "+" # port.Offset # "]:"
              # !if(!eq(port.PointerType, i64), "a64", "a32");
}

foreach data = [Byte, Word, OneDword, FourBytes, TwoDwords, FourDwords, OneQword, TwoQwords] in {
  defvar element = data.Element;
  // Building the payload for a pair of qwords needs 64-bit moves.
  defvar needed = !if(!eq(data, TwoQwords), [HasLong], []<Feature>);

  // Untyped messages for dwords, and scattered messages for bytes and words.
  let Unless = [HasLsc] in
    if !not(data.HasQwords) then
      foreach port = [LocalPort, PrivatePort, Port32, ConstantPort32] in {
        defvar rest = data.Surface # !if(data.IsScattered, " {exec} ", " {exec from 8} ")
                    # port.Surface # " " # port.Offset # ":ud " # port.Base;
        defm HDC : Accesses<port, data, "gather" # rest # " {dst:raw ud}", "scatter" # rest # " {data:raw ud}">;
      }

  // On Gen8, a message with 64-bit addresses has eight lanes.
  foreach since = [Gen8, Gen9] in
    let Requires = [since] # needed, Unless = [!if(!eq(since, Gen8), Gen9, HasLsc)] in {
      defvar lanes = !if(!eq(since, Gen8), !if(data.IsScalar, " 8", " only 8"), !if(data.IsScalar, "", " from 8"));
      defvar rest = data.Svm # " {exec" # lanes # "} {address:raw uq}";
      defvar type = !if(data.IsScattered, "ub", element);
      foreach port = [Port64, ConstantPort64] in
        defm !if(!eq(since, Gen8), "GEN8", "HDC") : Accesses<port, data, "svm_gather." # rest # " {dst:raw " # type # "}",
                                                             "svm_scatter." # rest # " {data:raw " # type # "}">;
    }

  let Requires = [HasLsc] # needed in
    foreach port = [LocalPort, PrivatePort, Port32, ConstantPort32, Port64, ConstantPort64] in {
      defvar head = port.Unit # !if(data.IsScalar, " {exec} ", " {exec from 16} ");
      defvar address = LscAddress<port>.Text;
      defm LSC : Accesses<port, data, "lsc_load." # head # "{dst:whole " # element # "}:" # data.Lsc # " " # address,
                          "lsc_store." # head # address # " {data:whole " # element # "}:" # data.Lsc>;
    }
}

// Gen7's constant cache is addressed in dwords.
def DWORD_GATHER : Instruction {
  let Unless = [Gen8];
  let OutOperandList = (outs Dword:$dst);
  let InOperandList = (ins Dword:$index);
  let Semantics = [(set i32:$dst, (With<load, [Constant, not_atomic]> (shl i32:$index, 2)))];
}

def constant_dword : With<load, [Constant, Aligned<4>, maybe_volatile, not_atomic]>;
def : Pat<(Word32 (constant_dword i32:$address)),        (DWORD_GATHER (SHR $address, (i32 2)))> { let AddedComplexity = 1; }
def : Pat<(Word32 (constant_dword (shl i32:$index, 2))), (DWORD_GATHER $index)>;

// Surface messages cannot move qwords. Without 64-bit arithmetic, moving the two halves is also cheaper.
defvar LoadHalves  = (seq (v2i32 (load $p)):$pair, (i64 (build_pair (extractelt $pair, 0), (extractelt $pair, 1))));
defvar StoreHalves = (store (v2i32 (build_vector (lo32 $x), (hi32 $x))), $p);

defvar LoadQuarters = (seq (v4i32 (load $p)):$v, (build_vector (i64 (build_pair (extractelt $v, 0), (extractelt $v, 1))),
                                                               (build_pair (extractelt $v, 2), (extractelt $v, 3))));
defvar StoreQuarters = (seq (extractelt $x, 0):$a, (extractelt $x, 1):$b,
                            (store (v4i32 (build_vector (lo32 $a), (hi32 $a), (lo32 $b), (hi32 $b))), $p));

multiclass AsDwords<ValueType type, Types pointers, dag loaded, dag stored> {
  def : Expand<(type (Any<load> pointers:$p)),    loaded>;
  def : Expand<(Any<store> type:$x, pointers:$p), stored>;

  let Unless = [HasLong] in {
    def : Combine<(type (With<load, [Global, Constant, Local, Private]> Pointer:$p)), loaded>;
    def : Combine<(store type:$x, Pointer:$p), stored>;
  }
}

defm : AsDwords<i64,   i32,     LoadHalves,   StoreHalves>;
defm : AsDwords<v2i64, Pointer, LoadQuarters, StoreQuarters>;
defm : AccessAsInteger<f64, i64>;

def : Expand<(v2f64 (Any<load> Pointer:$p)),
             (seq (v2i64 (load $p)):$v, (build_vector (double_of (extractelt $v, 0)), (double_of (extractelt $v, 1))))>;
def : Expand<(Any<store> v2f64:$x, Pointer:$p),
             (store (v2i64 (build_vector (long_bits (extractelt $x, 0)), (long_bits (extractelt $x, 1)))), $p)>;

// An extending load becomes a plain load and an extension, which the user's source region does for free.
multiclass Extending<ValueType type, SDNode zextload, SDNode sextload, SDNode truncstore> {
  let AddedComplexity = 1 in {
    def : Expand<(i32 (Any<zextload> Pointer:$p)),    (zext (type (load $p)))>;
    def : Expand<(i32 (Any<sextload> Pointer:$p)),    (sext (type (load $p)))>;
    def : Expand<(Any<truncstore> i32:$x, Pointer:$p), (store (type (trunc $x)), $p)>;
  }
}

defm : Extending<i8,  zextloadi8,  sextloadi8,  truncstorei8>;
defm : Extending<i16, zextloadi16, sextloadi16, truncstorei16>;
