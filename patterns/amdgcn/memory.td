// Loads and stores. An access of a word or more must be aligned to a word, and one in the LDS to its size.
//
// Each line carries the input's ordering and scope, from which llc sets the cache bits and adds the waits.
// So one instruction serves plain, volatile and atomic accesses.

// One size of access. `flat` and `lds` are its names in the two families of instructions.
class Transfer<SDNode op, RegisterClass registers, int bytes, string flat, string lds> {
  SDNode Op = op;
  RegisterClass Registers = registers;
  int Bytes = bytes;
  string Flat = flat;
  string Lds = lds;
  Types Moved = !if(!lt(bytes, 4), !cast<Types>("i32"), TypeSet<!listremove(registers.RegTypes, [f16, bf16])>);
}

defvar Loads = [
  Transfer<zextloadi8,  VReg32,  1,  "UBYTE",   "U8">,   Transfer<sextloadi8,  VReg32,  1,  "SBYTE",   "I8">,
  Transfer<zextloadi16, VReg32,  2,  "USHORT",  "U16">,  Transfer<sextloadi16, VReg32,  2,  "SSHORT",  "I16">,
  Transfer<load,        VReg32,  4,  "DWORD",   "B32">,  Transfer<load,        VReg64,  8,  "DWORDX2", "B64">,
  Transfer<load,        VReg96,  12, "DWORDX3", "">,     Transfer<load,        VReg128, 16, "DWORDX4", "B128">];
defvar Stores = [
  Transfer<truncstorei8, VReg32, 1,  "BYTE",    "B8">,   Transfer<truncstorei16, VReg32, 2, "SHORT",   "B16">,
  Transfer<store,       VReg32,  4,  "DWORD",   "B32">,  Transfer<store,       VReg64,  8,  "DWORDX2", "B64">,
  Transfer<store,       VReg96,  12, "DWORDX3", "">,     Transfer<store,       VReg128, 16, "DWORDX4", "B128">];

// One way to address a space. `load` and `store` are the operands in MIR, where `{a}` is the data.
class Mode<string prefix, string suffix, AddressSpace space, ComplexPattern form, string load, string store, int rank = 0> {
  string Prefix = prefix;
  string Suffix = suffix;
  AddressSpace Space = space;
  ComplexPattern Form = form;
  string Load = load # ", {p_offset}, 0";
  string Store = store # ", {p_offset}, 0";
  string Implicit = "{InLanes}" # !if(!or(!eq(prefix, "FLAT"), !eq(prefix, "SCRATCH")), ", implicit $flat_scr", "");
  int Rank = rank;
  bit IsLocal = !eq(prefix, "DS");
}

class ByLane<AddressSpace space>  : Mode<"GLOBAL", "",       space, VectorAddress,  "{p_base}",            "{p_base}, {a}">;
class ByIndex<AddressSpace space> : Mode<"GLOBAL", "_SADDR", space, IndexedAddress, "{p_base}, {p_index}", "{p_index}, {a}, {p_base}", 4>;

def ByFlat    : Mode<"FLAT",    "",       Generic, FlatAddress,    "{p_base}", "{p_base}, {a}">;
def InLds     : Mode<"DS",      "_gfx9",  Local,   LocalAddress,   "{p_base}", "{p_base}, {a}">;
def InScratch : Mode<"SCRATCH", "",       Private, ScratchAddress, "{p_base}", "{a}, {p_base}">;
def InSlot    : Mode<"SCRATCH", "_SADDR", Private, SlotAddress,    "{p_base}", "{a}, {p_base}", 4>;

// LLVM's memory operand.
class Touches<string verb, int bytes> {
  string Text = "{memory* :: ({Qualities}" # verb # " {Ordering}(s" # !mul(8, bytes) # "), {Place})}";
}

class Accessed<Mode mode, Transfer size, bit is_load> {
  defvar verb = !if(mode.IsLocal, !if(is_load, "_READ_", "_WRITE_"), !if(is_load, "_LOAD_", "_STORE_"));
  string Opcode = mode.Prefix # verb # !if(mode.IsLocal, size.Lds, size.Flat) # mode.Suffix;
  string Name = !subst("_gfx9", "", Opcode) # !if(!eq(mode.Space, Constant), "_CONSTANT", "");
  bit Exists = !not(!or(!and(mode.IsLocal, !empty(size.Lds)), !and(!eq(mode.Space, Constant), !not(is_load))));

  defvar alignment = [Aligned<!if(!or(!and(mode.IsLocal, Exists), !lt(size.Bytes, 4)), size.Bytes, 4)>]<Qualifier>;
  SDPatternOperator Does = With<size.Op, [mode.Space]<Qualifier> # alignment>;
  SDPatternOperator Takes = With<size.Op, [mode.Space]<Qualifier> # alignment # [maybe_volatile]>;
}

foreach mode = [ByLane<Global>, ByLane<Constant>, ByIndex<Global>, ByIndex<Constant>, ByFlat, InLds, InScratch, InSlot] in {
  foreach size = Loads in {
    defvar it = Accessed<mode, size, true>;
    if it.Exists then {
      def it.Name : Gcn<(outs size.Registers:$d), (ins mode.Form:$p),
                        "{d:def} = " # it.Opcode # " " # mode.Load # mode.Implicit # Touches<"load", size.Bytes>.Text, [(set $d, (it.Does $p))]>;
      def : Pat<(size.Moved (it.Takes mode.Form.Type:$p)), (!cast<Instruction>(it.Name) $p)> { let AddedComplexity = mode.Rank; }
    }
  }
  foreach size = Stores in {
    defvar it = Accessed<mode, size, false>;
    if it.Exists then {
      def it.Name : Gcn<(outs), (ins size.Registers:$a, mode.Form:$p),
                        it.Opcode # " " # mode.Store # mode.Implicit # Touches<"store", size.Bytes>.Text, [(it.Does $a, $p)]>;
      def : Pat<(it.Takes size.Moved:$a, mode.Form.Type:$p), (!cast<Instruction>(it.Name) $a, $p)> {
        let AddedComplexity = mode.Rank;
      }
    }
  }
}

// A uniform address needs no 64-bit copy: it is the scalar base, with an index of 0.
defvar AtUniform = (UniformAddress $base, $offset);
defvar WithoutIndex = (IndexedAddress $base, (V_MOV_B32 0), $offset);

foreach space = [Global, Constant] in
  foreach size = Loads in {
    defvar it = Accessed<ByIndex<space>, size, true>;
    def : Pat<(size.Moved (it.Takes AtUniform)), (!cast<Instruction>(it.Name) WithoutIndex)> { let AddedComplexity = 6; }
  }
foreach size = Stores in {
  defvar it = Accessed<ByIndex<Global>, size, false>;
  def : Pat<(it.Takes size.Moved:$a, AtUniform), (!cast<Instruction>(it.Name) $a, WithoutIndex)> { let AddedComplexity = 6; }
}

// Promotion extends a narrow value only where an operation needs that.
foreach entry = [(ops zextloadi8, sextloadi8, 24), (ops zextloadi16, sextloadi16, 16)] in {
  defvar spare = !getdagarg<int>(entry, 2);
  defvar spaces = [Global, Constant, Generic, Local, Private, one_use]<Qualifier>;
  defvar signed = !getdagarg<SDNode>(entry, 1);
  def : Combine<(sra (Sole<shl> (i32 (With<!getdagarg<SDNode>(entry, 0), spaces> Pointer:$p)), spare), spare), (signed $p)>;
}

//===- Scalar loads, from memory that no wave writes -------------------------------------------===//

foreach size = [Transfer<load, SReg32, 4, "DWORD", "">, Transfer<load, SReg64, 8, "DWORDX2", "">,
                Transfer<load, SReg128, 16, "DWORDX4", "">] in {
  defvar name = "S_LOAD_" # size.Flat;
  defvar read = " :: (dereferenceable invariant load (s" # !mul(8, size.Bytes) # "), align 4, addrspace 4)";

  defvar constant = With<load, [Constant, Aligned<4>]>;
  def name : Gcn<(outs size.Registers:$d), (ins ScalarAddress:$p),
                 "{d:def} = " # name # "_IMM {p_base}, {p_offset}, 0" # !subst("dereferenceable ", "", read),
                 [(set $d, (constant $p))]>;
  def : ScalarPat<(size.Moved (constant i64:$p)), (!cast<Instruction>(name) $p)>;

  defvar argument = With<load, [Param, Aligned<4>]>;
  def name # _ARGUMENT : Gcn<(outs size.Registers:$d), (ins SReg64:$kernargs, i32imm:$at),
                             "{d:def} = " # name # "_IMM {kernargs}, {at}, 0" # read, [(set $d, (argument $at))]>;
  def : ScalarPat<(size.Moved (argument (i32 imm:$at))), (!cast<Instruction>(name # "_ARGUMENT") KERNARGS, $at)>;

  // Only a function that is no kernel computes an address there: that of the hidden arguments.
  def name # _ARGUMENT_AT : Gcn<(outs size.Registers:$d), (ins SReg64:$kernargs, SReg32:$at),
                                "{d:def} = " # name # "_SGPR_IMM {kernargs}, {at}, 0, 0" # read, [(set $d, (argument $at))]>;
  def : Pat<(size.Moved (argument i32:$at)), (!cast<Instruction>(name # "_ARGUMENT_AT") KERNARGS, $at)>;
}

// A narrow argument is a part of its word.
foreach entry = [(ops zextloadi8, 1, 0xff), (ops zextloadi16, 2, 0xffff)] in
  def : Expand<(i32 (With<!getdagarg<SDNode>(entry, 0), [Param, Aligned<!getdagarg<int>(entry, 1)>]> i32:$p)),
               (and (srl (With<load, [Aligned<4>]> (and $p, -4)), (shl (and $p, 3), 3)), !getdagarg<int>(entry, 2))>;
