// AMD's RDNA 3, RDNA 4, CDNA 3 and CDNA 4.
//
// `--emit mir` writes what `llc -start-after=amdgpu-isel` finishes into an HSA code object. docs/amdgcn.md describes it.
include "dagsel-machine.td"
include "prelude/divergence.td"

def AMDGCN : Target<"amdgcn">;

def RDNA  : Feature<"rdna"> { let SimdWidth = 32; }
def CDNA  : Feature<"cdna"> { let SimdWidth = 64; }
def RDNA3 : Feature<"rdna3", [RDNA]>;
def CDNA4 : Feature<"cdna4", [CDNA]>;

def ScalarFloats : Feature<"scalar-floats">;
def RDNA4        : Feature<"rdna4", [RDNA, ScalarFloats]>;

// A wave must start with 16 scalar registers initialized, or some of them are not.
def PaddedInputs : Feature<"padded-inputs">;

def : Processor<"gfx942",  [CDNA]>;
def : Processor<"gfx950",  [CDNA4]>;
def : Processor<"gfx1100", [RDNA3, PaddedInputs]>;
def : Processor<"gfx1101", [RDNA3]>;
def : Processor<"gfx1151", [RDNA3, ScalarFloats]>;
def : Processor<"gfx1201", [RDNA4]>;

def : Pass<"inline">;
def : Pass<"infer-alignment">;
def : Pass<"expand-bulk">;
def : Pass<"simplify", [4]>;
def : Pass<"infer-spaces">;
def : Pass<"expand-atomics">;
def : Pass<"lower-switch">;
def : Pass<"scalarize">;
def : Pass<"split-accesses">;
def : Pass<"promote-widths">;
def : Pass<"split-phis">;
def : Pass<"merge-loads", [0, 1, 2, 4, 5]>;
def : Pass<"mask-branches">;

#define GENERIC_F64
#define GENERIC_ADDRESS64
include "generic/generic.td"
include "generic/double.td"
include "generic/bfloat.td"
include "generic/long.td"
include "generic/bytes.td"

include "amdgcn/registers.td"
include "amdgcn/sources.td"
include "amdgcn/alu.td"
include "amdgcn/moves.td"
include "amdgcn/scalar.td"
include "amdgcn/integer.td"
include "amdgcn/bits.td"
include "amdgcn/long.td"
include "amdgcn/compare.td"
include "amdgcn/float.td"
include "amdgcn/functions.td"
include "amdgcn/convert.td"
include "amdgcn/packed.td"

include "amdgcn/spaces.td"
include "amdgcn/memory.td"
include "amdgcn/atomics.td"
include "amdgcn/launch.td"
include "amdgcn/lanes.td"
include "amdgcn/matrix.td"
include "amdgcn/control.td"
include "amdgcn/calls.td"
include "amdgcn/assembly.td"

include "amdgcn/mir.td"
include "amdgcn/promises.td"
