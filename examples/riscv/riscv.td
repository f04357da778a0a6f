// RISC-V with the standard calling convention, in pattern files alone. llc finishes its MIR:
//
//     dagsel select sum.ll --patterns riscv.td --cpu rv32im --emit mir -o sum.mir
//     llc -mattr=+m -target-abi=ilp32 -start-after=finalize-isel -filetype=obj sum.mir
//
// Instructions have LLVM's names, with the width of the registers at the end.
include "dagsel-machine.td"

def RISCV : Target<"riscv">;

def Is64Bit : Feature<"64bit">;
def HasM    : Feature<"m">;
def HasA    : Feature<"a">;
def HasF    : Feature<"f">;
def HasD    : Feature<"d", [HasF]>;
def HasZbb  : Feature<"zbb">;

def : Processor<"rv32i", []>;
def : Processor<"rv32im", [HasM]>;
def : Processor<"rv32imf_zbb", [HasM, HasF, HasZbb]>;
def : Processor<"rv64imafd", [Is64Bit, HasM, HasA, HasD]>;

// There is no conditional move, so no operation is worth computing ahead of a branch.
def : Pass<"simplify", [0]>;
def : Pass<"infer-alignment">;
def : Pass<"expand-bulk">;
def : Pass<"insert-fences">;
def : Pass<"expand-atomics">;
def : Pass<"lower-switch">;
def : Pass<"scalarize">;
def : Pass<"split-accesses">;
def : Pass<"promote-widths">;
def : Pass<"split-phis">;

#define GENERIC_F64
#define GENERIC_ADDRESS64
include "generic/generic.td"
include "generic/library.td"
include "generic/promises.td"

include "registers.td"
include "integer.td"
include "word.td"
include "bits.td"
include "memory.td"
include "control.td"
include "float.td"
include "convention.td"
include "promises.td"
