// The registers, and what RV32 and RV64 differ in.

def IntegerBank : RegisterBank;
def FloatBank   : RegisterBank;

// The integer registers of one base: X0_32 to X31_32, or X0_64 to X31_64.
multiclass IntegerRegisters<ValueType type> {
  def X0 # NAME : Register<type, (type 0)> { let AsmName = "x0"; }
  foreach n = 1...31 in
    def X # n # NAME : Register<type> { let AsmName = "x" # n; }
}
defm _32 : IntegerRegisters<i32>;
defm _64 : IntegerRegisters<i64>;

foreach n = 0...31 in {
  def F # n # _F : Register<f32>;
  def F # n # _D : Register<f64> { let SubRegs = [!cast<Register>("F" # n # "_F")]; }
}

// `Named<"X", [10, 11], "_32">.All` is `[X10_32, X11_32]`.
class Named<string prefix, list<int> numbers, string suffix> {
  list<Register> All = !foreach(n, numbers, !cast<Register>(prefix # n # suffix));
}

let Bank = IntegerBank, AsmName = "gpr" in {
  def GPR32 : RegisterClass<[i32, i1], Named<"X", !range(32), "_32">.All> { let Unless = [Is64Bit]; }
  def GPR64 : RegisterClass<[i64, i32, i1], Named<"X", !range(32), "_64">.All> { let Requires = [Is64Bit]; }
}

let Bank = FloatBank in {
  def FPR32 : RegisterClass<[f32], Named<"F", !range(32), "_F">.All> { let Requires = [HasF]; }
  def FPR64 : RegisterClass<[f64], Named<"F", !range(32), "_D">.All> { let Requires = [HasD]; }
}

// A base instruction set. Most files define their instructions and rules once for each.
class Base<int width, ValueType type, RegisterClass registers, Operand immediate> {
  int Bits = width;
  ValueType Type = type;
  RegisterClass GPR = registers;
  Operand Imm = immediate;
  list<Feature> Requires = registers.Requires;
  list<Feature> Unless = registers.Unless;
  list<Register> X = registers.MemberList;
  Register Zero = !head(registers.MemberList);
  // The integers that a register holds, apart from `i1`.
  Types Words = TypeSet<!listremove(registers.RegTypes, [i1])>;
}
def RV32 : Base<32, i32, GPR32, i32imm>;
def RV64 : Base<64, i64, GPR64, i64imm>;
defvar Bases = [RV32, RV64];

// `Of<"ADD", RV64>.I` is `ADD64`.
class Of<string name, Base base> {
  Instruction I = !cast<Instruction>(name # base.Bits);
}

// An instruction with the name that LLVM gives it. Its assembly text is that name in lower case, and
// then its operands in order.
class Inst<string name, dag outputs, dag inputs, list<dag> semantics> : Instruction {
  let Mnemonic = name;
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let Semantics = semantics;
  string MirFormat = "";
}

class Computes<string name, RegisterClass registers, dag inputs, dag meaning>
    : Inst<name, (outs registers:$rd), inputs, [(set $rd, meaning)]>;

def low12   : Of1<(sra (shl $x, (sub (bit_width $x), 12)), (sub (bit_width $x), 12))>;
def fits12  : Of1<(seteq $x, (low12 $x))>;
def simm12  : PatLeaf<(imm:$c), (fits12 $c)>;
