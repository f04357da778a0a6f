// NVIDIA's GPUs from Turing to Blackwell, as PTX.
//
// PTX has virtual registers, so `--emit asm` writes a module that the driver loads. docs/nvptx.md describes it.
include "dagsel-machine.td"

def NVPTX : Target<"nvptx">;

def Warp      : Feature<"warp"> { let SimdWidth = 32; }
def Ampere    : Feature<"ampere", [Warp]>;
def Hopper    : Feature<"hopper", [Ampere]>;
def HasF32x2  : Feature<"f32x2">;

def : Processor<"sm_75",  [Warp]>;
def : Processor<"sm_80",  [Ampere]>;
def : Processor<"sm_86",  [Ampere]>;
def : Processor<"sm_89",  [Ampere]>;
def : Processor<"sm_90",  [Hopper]>;
def : Processor<"sm_100", [Hopper, HasF32x2]>;
def : Processor<"sm_120", [Hopper]>;

def : Pass<"inline">;
def : Pass<"infer-alignment">;
def : Pass<"expand-bulk">;
def : Pass<"simplify", [4]>;
def : Pass<"infer-spaces">;
def : Pass<"leading-fences">;
def : Pass<"expand-atomics">;
def : Pass<"lower-switch">;
def : Pass<"scalarize">;
def : Pass<"split-accesses">;
def : Pass<"promote-widths">;
def : Pass<"split-phis">;
def : Pass<"merge-loads", [0, 1, 2, 4]>;

#define GENERIC_F64
#define GENERIC_ADDRESS64
include "generic/generic.td"
include "generic/double.td"
include "generic/bfloat.td"
include "generic/long.td"
include "generic/bytes.td"

include "nvptx/operands.td"
include "nvptx/moves.td"
include "nvptx/integer.td"
include "nvptx/bits.td"
include "nvptx/compare.td"
include "nvptx/float.td"
include "nvptx/half.td"
include "nvptx/convert.td"

include "nvptx/spaces.td"
include "nvptx/memory.td"
include "nvptx/atomics.td"
include "nvptx/threads.td"
include "nvptx/warp.td"
include "nvptx/matrix.td"
include "nvptx/control.td"

include "nvptx/module.td"
include "nvptx/promises.td"
