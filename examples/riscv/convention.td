// The standard calling conventions ilp32, ilp32f and lp64d, and the two text formats.
// A front end has already flattened small structures, and passes large ones by address.

// Passes floats in the registers `numbers` while there are any, and all else as integers.
class Actions<Base base, list<Precision> floats, list<int> numbers> {
  defvar X = !foreach(n, numbers, base.X[n]);
  list<CCAction> Floats = !foreach(p, floats, CCIfType<[p.Type], CCIfArgFixed<
      CCAssignToReg<!foreach(n, numbers, p.FPR.MemberList[n])>>>);
  list<CCAction> Integers = [
    CCIfType<[f32], CCBitConvertToType<i32>>,
    CCIfType<!listconcat([i1, i8, i16], !if(!eq(base, RV64), [i32], []<ValueType>)), CCPromoteToType<base.Type>>,
    CCIfType<[i64, f64, !if(!eq(base, RV64), i128, i64)], CCSplitToType<base.Type>>,
  ];
  CCAction InRegister = CCIfType<[base.Type], CCAssignToReg<X>>;
}

class Standard<string abi, string name, Base base, list<Precision> floats> : CallingConv<[]> {
  defvar bytes = !div(base.Bits, 8);
  defvar X = base.X;
  defvar arguments = Actions<base, floats, !range(10, 18)>;
  defvar results = Actions<base, floats, [10, 11]>;
  defvar saved = !listconcat([8, 9], !range(18, 28));

  let Arguments = !listconcat(arguments.Floats, arguments.Integers, [
    // A variadic pair starts in an even register. If none is left, all the rest is on the stack.
    CCIfArgVarArg<CCIfSplit<CCAssignToRegWithShadow<[X[10], X[12], X[14], X[16]], [X[10], X[11], X[13], X[15]]>>>,
    CCIfArgVarArg<CCIfSplit<CCAssignToStackWithShadow<bytes, !mul(2, bytes), [X[17]]>>>,
    arguments.InRegister,
    CCIfSplit<CCAssignToStack<bytes, !mul(2, bytes)>>,
    CCIfType<[base.Type], CCAssignToStack<bytes, bytes>>,
  ]);
  let Results = !listconcat(results.Floats, results.Integers, [results.InRegister]);

  let Abi = abi;
  let Name = name;
  let StackPointer = X[2];
  let CalleeSaved = !listconcat(!foreach(n, saved, X[n]),
                                !listflatten(!foreach(p, floats, !foreach(n, saved, p.FPR.MemberList[n]))));
  let MaxStoresPerMemcpy = 8;
}

// The second name is that of LLVM's mask of the registers that it preserves.
def : Standard<"ilp32", "ilp32_lp64", RV32, []>               { let Unless = [Is64Bit, HasF]; }
def : Standard<"ilp32f", "ilp32f_lp64f", RV32, [Single]>      { let Unless = [Is64Bit]; let Requires = [HasF]; }
def : Standard<"lp64d", "ilp32d_lp64d", RV64, [Single, Double]> { let Requires = [Is64Bit]; }

def : AsmSyntax {
  let Operands = "{mnemonic:lower} {results*{it}|, }{results?{operands?, }}{operands*{it}|, }";
}

foreach base = Bases in
  def : MirSyntax<"riscv" # base.Bits> {
    let Requires = base.Requires;
    let Unless = base.Unless;
    let Attributes = " nounwind";
  }
