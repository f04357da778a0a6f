// Instruction `ILLn` takes `xor` with `n`, and its format is wrong for Gen11.
include "intel/intel.td"

defvar Formats = [
  // Intel's finalizer exits with 0 after each of these.
  "add3 {exec} {dst:d} {a:d} {a:d} {a:d}",
  "bfn.x96 {exec} {dst:ud} {a:ud} {a:ud} {a:ud}",
  "lrp {exec} {dst:f} {a:f} {a:f} {a:f}",
  "mov {exec} {dst:ud} {wide:uq}",
  "mov {exec} {dst:f} {wide:df}",
  "rol {exec} {dst:ud} (-){a:ud} {a:ud}",
  "add {exec} {dst:d} (~){a:d} {a:d}",
  "mul.sat {exec} {dst:d} {a:d} {a:d}",
  "sel {exec} {dst:d} {a:d} {a:d}",
  "mov {exec} {dst:ud} {a:ud upper}",
  "mov {exec scalar} {dst:ud} {a:ud}",
  "add {exec} {dst:d} {dst:d} {a:d}",
  "mov {dst:ud} {a:ud}",
  "movs {exec scalar} {surface}(0) {a:ub@0}; mov {exec} {dst:ud} {a:ud}",

  // And these are no formats.
  "mov {exec} {dst:ud} {a:uq}",
  "mov {exec} {dst:ud} {a:ud.1}",
  "mov {exec} {dst:ud} {b:ud}",
  "mov {exec} {dst:ud} {a}",
  "mov {exec} {dst:ud} {a:int}",
#ifdef UNCLOSED
  // The generator refuses this one already.
  "mov {exec} {dst:ud} {a:ud",
#endif
];

foreach n = !range(1, !add(!size(Formats), 1)) in {
  def ILL # n : Instruction {
    let OutOperandList = (outs Dword:$dst);
    let InOperandList = (ins Dword:$a, Qword:$wide);
    let Format = Formats[!sub(n, 1)];
  }
  def : Pat<(xor i32:$a, n), (!cast<Instruction>("ILL" # n) $a, (JOIN $a, $a))> { let AddedComplexity = 9; }
}
