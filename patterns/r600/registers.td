// A register has four channels of 32 bits. A scalar takes one channel of any register.

def Word : TypeSet<[i32, f32]>;
def Pair : TypeSet<[v2i32, v2f32]>;
def Quad : TypeSet<[v4i32, v4f32]>;

def R600_Reg32  : RegisterClass<[i32, f32, i1]>;
def R600_Reg64  : RegisterClass<[v2i32, v2f32]>;
def R600_Reg128 : RegisterClass<[v4i32, v4f32]>;

// Scalars in one given channel.
foreach channel = ["X", "Y", "Z", "W"] in
  def R600_TReg32_ # channel : RegisterClass<[i32, f32, i1]> { let SuperClass = R600_Reg32; }

// Vectors in one channel of consecutive registers, where the address register can index them.
def R600_Reg64Vertical  : RegisterClass<[v2i32, v2f32]>;
def R600_Reg128Vertical : RegisterClass<[v4i32, v4f32]>;

foreach n = !range(128) in
  def T # n # _XYZW : Register<v4f32>;

def ZERO : Register<i32, (i32 0)>;

// As the base of a register's index, it leaves the address register out.
def INDIRECT_BASE_ADDR : Register<i32, (i32 0)>;

// A kernel starts with its local id in T0, and its group's id in T1.
foreach dimension = 0...2 in {
  defvar channel = ["X", "Y", "Z"][dimension];
  let LiveIn = true in {
    def T0_ # channel : Register<i32, (i32 (local_id dimension))>;
    def T1_ # channel : Register<i32, (i32 (group_id dimension))>;
  }

  def : Pat<(i32 (local_id dimension)), (results !cast<Register>("T0_" # channel))>;
  def : Pat<(i32 (group_id dimension)), (results !cast<Register>("T1_" # channel))>;
}

// Registers are untyped.
foreach types = [[i32, f32], [v2i32, v2f32], [v4i32, v4f32]] in {
  defvar int_type = types[0];
  defvar float_type = types[1];
  def : Pat<(int_type (bitconvert float_type:$x)), (results $x)>;
  def : Pat<(float_type (bitconvert int_type:$x)), (results $x)>;
}
