// Address spaces.

// The addresses of a flat space that lead into another space: `Size` bytes from `Base`.
class Window<AddressSpace space, int base, int size> {
  AddressSpace Space = space;
  int Base = base;
  int Size = size;
}

// An atomic that the pass `expand-atomics` leaves, since the machine has it at these types.
class KeptAtomic<SDNode op, list<ValueType> types> {
  SDNode Operation = op;
  list<ValueType> AtomicTypes = types;
}

// What the machine can do in one address space. Sizes and addresses are in bytes.
class Memory<AddressSpace space> : MachineProperty {
  AddressSpace Space = space;
  // The number of the space in LLVM IR, for templates.
  int Number = ?;
  // The type of an address. A wider one is truncated if the space has a `Size`, and else refused.
  ValueType Pointer = ?;
  // No object is placed at this address, nor at the input's own null pointer.
  int Null = 0;
  // Whether a program may define variables here.
  bit HasVariables = true;

  // The widest load or store.
  int Widest = 4;
  // Whether an access of up to four bytes may lie at any address.
  bit Unaligned = false;
  // Whether the access of a vector must be aligned to the whole vector, and not only to an element.
  bit AlignsVectors = false;
  // Whether an aligned load or store is atomic, so that the pass `expand-atomics` leaves it.
  bit AtomicLoadsAndStores = false;
  list<KeptAtomic> Atomics = [];
  // Atomics that may fail in the host's memory. `expand-atomics` makes a loop of one, unless it has the
  // flag `noremote`, or its scope is at most `NearScope`.
  list<SDNode> NearAtomics = [];
  MemoryScope NearScope = MemoryScope<"work_item">;
  // In a flat space, a wider atomic does not reach private memory, so `expand-atomics` tests the address.
  int WidestPrivateAtomic = ?;
  // Whether a load may read the rest of the first and the last word of an object.
  bit ReadsWholeWords = false;

  // With a `Size`, dagsel gives each object a constant address from `Start` on: the variables of
  // `Local`, the stack slots of `Private`, and the arguments of `Param`.
  int Start = 0;
  int Size = ?;
  // A frame that would end past `SpareFrom` moves up by at most `Spare`, if there is room.
  int SpareFrom = 0;
  int Spare = 0;
  // The registers that hold the words of the space, from address 0. A frame starts after the last
  // one that holds an argument.
  list<Register> Registers = [];
  // Bits that are set in a 64-bit address, so that it equals none of another space.
  int Tag = 0;

  // The spaces that are no different from this one. Their accesses become accesses of this space.
  list<AddressSpace> Includes = [];
  // For `Generic`: where the other spaces lie within it.
  list<Window> Holds = [];

  // For a space whose place in `Generic` is known only at run time: the operations that add and
  // subtract its base. Every pointer of the program is then a flat address.
  SDNode ToGeneric = ?;
  SDNode FromGeneric = ?;
  // With those: the operation that makes an address of this space from a kernel's argument.
  SDNode FromArgument = ?;
}

// Replaces "cannot select" by `reason`, for a node that meets each condition that is not empty.
// `{cpu}`, `{space}` and `{operation}` in the reason stand for their names.
class Unsupported<string reason> : MachineProperty {
  string Reason = reason;
  list<SDNode> Operations = [];
  // The node computes with a value of one of these types. Moves and changes of sign do not count.
  list<ValueType> ArithmeticOn = [];
  // The result has one of these types.
  list<ValueType> Results = [];
  // The node accesses one of these spaces.
  list<AddressSpace> Spaces = [];
  bit IfUsed = false;
  // In place of those conditions: the node calls an undefined function whose name starts with one
  // of these. `{operation}` is that name.
  list<string> Callees = [];
}
