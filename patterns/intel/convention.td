// Where arguments and variables lie, and how the code is written.

// A message moves four dwords a lane. A scattered one moves up to four bytes from any address.
let Widest = 16, Unaligned = true in {
  foreach space = [Global, Constant] in {
    def : Memory<space>;
    def : Memory<space> { let Unless = [Gen8]; let Pointer = i32; }
  }

  // These two are surfaces, so only the low 32 bits of an address count.
  let Pointer = i32, Size = 0x10000 in {
    def : Memory<Local>;
    def : Memory<Private> { let Tag = !shl(1, 61); }
  }
}

def : Memory<Generic> {
  let Holds = [Window<Local, 0, 0x100000>, Window<Private, 0x100000, 0x100000>];
}

// The dispatcher loads a kernel's arguments into registers, of which they may take half. Any other
// function has a value of each argument for each lane.
def : Memory<Param> { let Pointer = i32; let Widest = 8; let Size = 2048; }
def : CallingConv<[CCAssignToParam]> { let For = ["kernel"]; }

// A message has four bits for the index of a sampler. Bit 8 of a handle says that the sampler is
// `CLK_ADDRESS_CLAMP`, nearest and not normalized; see images.td.
def : LiteralSamplers<16, (or $index, (shl (zext (seteq (and $bits, 0x2f), 4)), 8))>;

def : Unsupported<"{cpu} has no arithmetic on `double`"> {
  let Unless = [HasDouble];
  let ArithmeticOn = [f64];
}
def : Unsupported<"a barrier orders local memory (1), global memory (2) or both (3)"> {
  let Operations = [fenced_barrier];
}
def : Unsupported<"the Intel target needs to know which address space this pointer is in"> {
  let Spaces = [Generic];
}

// Regions need real code to print. The options say what the printer may count on.
def : Syntax<"visa"> {
  let Requires = [Gen8];
  let Field = "Format";
  let Printer = "visa";
  let Options = [PrinterOption<"grf64", [HasWideRegisters]>, PrinterOption<"int64", [HasLong]>,
                 PrinterOption<"fp64", [HasDouble]>, PrinterOption<"lsc", [HasLsc]>,
                 PrinterOption<"ternary", [HasTernary]>, PrinterOption<"lrp", [HasLrp]>,
                 PrinterOption<"rotate", [HasRotate]>, PrinterOption<"dp4a", [HasDp4a]>,
                 PrinterOption<"dpas", [HasDpas]>];
}
