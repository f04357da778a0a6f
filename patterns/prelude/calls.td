// Calling conventions, and the operations that calls and jump tables become.

//===- Where a value goes ---------------------------------------------------------------------===//

// Each value tries the actions of a list in order, until one gives it a place.
class CCAction;

class CCCondition<CCAction action> : CCAction {
  CCAction SubAction = action;
}
class CCIfType<list<ValueType> types, CCAction action> : CCCondition<action> {
  list<ValueType> VTs = types;
}
// The value is the first part of one that `CCSplitToType` has split.
class CCIfSplit<CCAction action> : CCCondition<action>;
// The value is a named argument; it is one of the arguments that `...` stands for.
class CCIfArgFixed<CCAction action> : CCCondition<action>;
class CCIfArgVarArg<CCAction action> : CCCondition<action>;

class CCConversion<ValueType type> : CCAction {
  ValueType DestTy = type;
}
// Widens an integer, as its `signext` or `zeroext` says. Without either, the new bits are anything.
class CCPromoteToType<ValueType type> : CCConversion<type>;
class CCBitConvertToType<ValueType type> : CCConversion<type>;
// Cuts the value into integers, lowest bits first. Each goes on with the next action.
class CCSplitToType<ValueType type> : CCConversion<type>;

// Takes the first free register of the list, if there is one.
class CCAssignToReg<list<Register> registers> : CCAction {
  list<Register> RegList = registers;
  list<Register> ShadowRegList = [];
}
// Also takes the register at the same position of `shadows`.
class CCAssignToRegWithShadow<list<Register> registers, list<Register> shadows> : CCAssignToReg<registers> {
  let ShadowRegList = shadows;
}

// Takes the next `size` bytes of the stack that are aligned to `align`.
class CCAssignToStack<int size, int align> : CCAction {
  int Size = size;
  int Align = align;
  list<Register> ShadowRegList = [];
}
// Also takes all of `shadows`.
class CCAssignToStackWithShadow<int size, int align, list<Register> shadows> : CCAssignToStack<size, align> {
  let ShadowRegList = shadows;
}

// Lays out all arguments in `Memory<Param>`, as the fields of a structure. It stands alone in its list.
def CCAssignToParam : CCAction;

//===- Conventions ----------------------------------------------------------------------------===//

// Words of the `Param` space that answer a work-item operation, one for each dimension.
class LaunchWords<SDNode op, int address> {
  SDNode Operation = op;
  int Address = address;
}

// How a function gets its arguments and gives its results. Without `results`, they stay operands
// of `ret`. The last record that applies to a function wins.
class CallingConv<list<CCAction> arguments, list<CCAction> results = []> : MachineProperty {
  list<CCAction> Arguments = arguments;
  list<CCAction> Results = results;
  // Any of "function", "kernel" and "shader". Or only "subroutine": a function that is compiled as a
  // part of each one that calls it, and so needs no stack.
  list<string> For = ["function"];
  // For templates.
  string Name = "";
  // An input whose module flag `target-abi` differs from this is refused.
  string Abi = ?;

  // With a stack pointer, functions can call each other. The stack grows down.
  Register StackPointer = ?;
  int StackAlignment = 16;
  list<Register> CalleeSaved = [];
  // A copy or a fill that needs more stores than this calls `memcpy`, `memmove` or `memset`.
  int MaxStoresPerMemcpy = ?;

  // For `CCAssignToParam`. If there are any, `work_dim` and `global_offset` read the four words
  // after the arguments.
  list<LaunchWords> Launch = [];
  // The alignment of the implicit arguments, which follow the kernel's own.
  int ImplicitAlignment = 4;
}

// A kernel may name at most `most` samplers by their `CLK_` bits. `handle` gives the value that
// stands for one, from its `$bits` and its `$index`.
class LiteralSamplers<int most, dag handle> : MachineProperty {
  int Most = most;
  dag Handle = handle;
}

//===- Calls ----------------------------------------------------------------------------------===//

// A call becomes `callseq_start`, stores and copies of the arguments, one of the two calls,
// `callseq_end`, and copies of the results. The constant is the size of the arguments on the stack.
def SDTCallSeq : SDTypeProfile<0, 1, [SDTCisVT<0, i32>]>;
def callseq_start : SDNode<"callseq_start", SDTCallSeq, [SDNPHasChain]>;
def callseq_end   : SDNode<"callseq_end", SDTCallSeq, [SDNPHasChain]>;

// A template writes the symbol of a direct call as `{callee}`.
def call_direct   : SDNode<"call_direct", SDTNone, [SDNPHasChain]>;
def call_indirect : SDNode<"call_indirect", SDTypeProfile<0, 1, [SDTCisPtrTy<0>]>, [SDNPHasChain]>;

// An operation that a call of the function `symbol` computes. An `Expand` gives it. An `i32`
// is passed as C passes an `int`.
class LibraryCall<string symbol, list<ValueType> types, dag operands, dag semantics>
    : SDNode<"call." # symbol, SDTFixed<1, types>> {
  let Operands = operands;
  let Semantics = semantics;
  string Callee = symbol;
}

//===- Switches -------------------------------------------------------------------------------===//

// The address of the function's table with this number. An entry is the address of a block.
def jump_table : SDNode<"jump_table", SDTypeProfile<1, 1, [SDTCisPtrTy<0>, SDTCisVT<1, i32>]>>;
def brind : SDNode<"brind", SDTypeProfile<0, 1, [SDTCisPtrTy<0>]>, [SDNPHasChain]>;

// Makes `lower-switch` search the cases by halves, and use a table where they are dense.
class SwitchLowering : MachineProperty {
  // A table has at least so many cases; 0 turns tables off. They need the `Pointer` of `Constant`.
  int MinJumpTableEntries = 4;
  // At least so many of a hundred entries are cases.
  int MinDensity = 40;
}
