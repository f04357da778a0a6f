// AMD's R600 family: R600, R700, Evergreen, Northern Islands and Cayman.
//
// Instructions have LLVM's names, and each `Format` lists the operands that LLVM's MIR gives them.
// docs/r600.md explains both, and what the semantics leave out.
include "dagsel-machine.td"

def R600 : Target<"r600"> {
  let TrueIsAllOnes = true;
}

def : Pass<"inline">;
def : Pass<"simplify">;
def : Pass<"lower-switch">;
def : Pass<"structurize">;
def : Pass<"expand-bulk">;
def : Pass<"infer-spaces">;
def : Pass<"expand-atomics">;
def : Pass<"split-results">;
def : Pass<"scalarize">;
def : Pass<"promote-widths">;
def : Pass<"split-phis">;
def : Pass<"merge-loads", [0, 4]>;
def : Pass<"split-accesses">;

// The program's constants, the buffers of a launch and its arguments are three fetch buffers.
def : Pass<"trace-constants">;

include "generic/generic.td"
include "generic/masks.td"
include "generic/subword.td"

include "r600/processors.td"
include "r600/registers.td"
include "r600/sources.td"
include "r600/alu.td"

include "r600/integer.td"
include "r600/bits.td"
include "r600/multiply.td"
include "r600/float.td"
include "r600/double.td"
include "r600/transcendental.td"
include "r600/convert.td"
include "r600/compare.td"
include "r600/vector.td"

include "r600/fetch.td"
include "r600/constants.td"
include "r600/dwords.td"
include "r600/global.td"
include "r600/local.td"
include "r600/private.td"

include "r600/control.td"
include "r600/graphics.td"

include "r600/convention.td"
include "r600/mir.td"
include "r600/promises.td"
