// Register classes, by what one lane holds. Registers are untyped: each operand gives the type to read.

def Flags : RegisterClass<[i1]>;
def Dword : RegisterClass<[i32, f32, i16, i8, f16]>;
def Qword : RegisterClass<[i64, f64]>;

// A qword or a dword, for a source that can extend a dword to 64 bits.
def AnyWord : RegisterClass<!listconcat(Qword.RegTypes, Dword.RegTypes)>;

// The data of a message: a run of consecutive registers for each component.
def Dwords2 : RegisterClass<[v2i32, v2f32]>;
def Dwords4 : RegisterClass<[v4i32, v4f32]>;
def Dwords8 : RegisterClass<[v8i32]>;
def Qwords2 : RegisterClass<[v2i64, v2f64]>;

def DwordOrConstant   : RegisterOrImmediate<Dword>;
def AnyWordOrConstant : RegisterOrImmediate<AnyWord>;

def Word32   : TypeSet<[i32, f32]>;
def Word64   : TypeSet<[i64, f64]>;
def Pair     : TypeSet<[v2i32, v2f32]>;
def Quad     : TypeSet<[v4i32, v4f32]>;
def LongPair : TypeSet<[v2i64, v2f64]>;

foreach types = [[i16, f16], [i32, f32], [i64, f64], [v2i32, v2f32], [v4i32, v4f32], [v2i64, v2f64]] in {
  defvar int_type = types[0];
  defvar float_type = types[1];
  def : Pat<(int_type (bitconvert float_type:$x)), (results $x)>;
  def : Pat<(float_type (bitconvert int_type:$x)), (results $x)>;
}

// A subregister: an instruction that emits no code. Its result is part of its input, or of the thread's payload.
class View<dag output, dag inputs, dag meaning, string place> : Instruction {
  let OutOperandList = output;
  let InOperandList = inputs;
  let Semantics = [(set $dst, meaning)];
  let Format = place;
  let Cost = 0;
}

// The dispatcher leaves a kernel's ids and sizes in registers. A local id has 16 bits.
foreach op = [local_id, group_id, local_size, enqueued_local_size, global_size, num_groups, global_offset] in
  foreach dimension = 0...2 in
    def !toupper(op.Opcode) # "_" # !substr("XYZ", dimension, 1) : Register<i32, (i32 (op dimension))>;
def WORK_DIM : Register<i32, (work_dim)>;

class LaunchRegister<SDNode op, int dimension> {
  Register Named = !cast<Register>(!toupper(op.Opcode) # "_" # !substr("XYZ", dimension, 1));
}
