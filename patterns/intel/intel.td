// Intel's GPUs from Gen7 to Xe-HPC.
//
// Rules and semantics describe one lane, and docs/intel.md says what they leave out. Each `Format` is
// the instruction in vISA, with the placeholders of docs/visa.md.
include "dagsel-machine.td"

def Intel : Target<"intel">;

def : Pass<"inline">;
def : Pass<"simplify">;
def : Pass<"lower-switch">;
def : Pass<"expand-bulk">;
def : Pass<"dispatch-generic">;
def : Pass<"insert-fences">;
def : Pass<"expand-atomics">;
def : Pass<"short-groups">;
def : Pass<"split-arguments">;
def : Pass<"split-results">;
def : Pass<"scalarize">;
def : Pass<"promote-widths">;
def : Pass<"split-phis">;
def : Pass<"merge-loads", [0, 1, 2, 4]>;
def : Pass<"split-accesses">;

#define GENERIC_F64
#define GENERIC_ADDRESS64
#define GENERIC_NARROW_ACCESSES
include "generic/generic.td"
include "generic/masks.td"
include "generic/double.td"
include "generic/long.td"
include "generic/bytes.td"

include "intel/processors.td"
include "intel/registers.td"
include "intel/sources.td"
include "intel/alu.td"
include "intel/results.td"

include "intel/integer.td"
include "intel/multiply.td"
include "intel/dot.td"
include "intel/logic.td"
include "intel/bfn.td"
include "intel/narrow.td"
include "intel/long.td"
include "intel/compare.td"
include "intel/float.td"
include "intel/double.td"
include "intel/convert.td"

include "intel/control.td"
include "intel/calls.td"
include "intel/subgroup.td"
include "intel/payload.td"
include "intel/vectors.td"
include "intel/messages.td"
include "intel/blocks.td"
include "intel/atomics.td"
include "intel/ordering.td"
include "intel/images.td"
include "intel/regions.td"
include "intel/thread.td"

include "intel/convention.td"
include "intel/promises.td"
