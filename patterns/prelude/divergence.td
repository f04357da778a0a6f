// The operations that the pass `mask-branches` makes, for hardware with an execution mask.
//
// Each `i1` here stands for a set of lanes. `Semantics` say what one lane sees, which is an
// ordinary branch, so the prover and the simulator need no mask.
#ifndef DAGSEL_DIVERGENCE_TD
#define DAGSEL_DIVERGENCE_TD

include "dagsel.td"

class MaskOp<list<ValueType> results, list<ValueType> operands, dag meaning, list<SDNodeProperty> properties = []>
    : SDNode<NAME, SDTFixed<!size(results), results # operands>, properties> {
  let Symbol = "dagsel." # NAME;
  let Operands = !if(!empty(operands), (ops), (ops $x));
  let Semantics = meaning;
}

// The lanes of `$x`.
def enter_if : MaskOp<[i1], [i1], (i1 $x)>;

// The lanes that skipped the `enter_if` that gave `$x`.
def enter_else : MaskOp<[i1], [i1], (not $x)>;

// `(brcond (under_mask $lanes), inside, after)` runs `inside` with only the lanes of one of those two.
def under_mask : MaskOp<[i1], [i1], (i1 $x)>;

// The lanes that enter a loop.
def enter_loop : MaskOp<[i1], [], (i1 1), [SDNPHasChain]>;

// `(brcond (leave_loop $c), exit, header)` drops the lanes of `$c`, and repeats while any remain.
def leave_loop : MaskOp<[i1], [i1], (i1 $x)>;

// Brings back the lanes that were active before one of the three `enter` operations.
def reconverge : MaskOp<[], [i1], (With<fence, [MemoryOrder<"monotonic">, MemoryScope<"work_item">, FencedMemory<[]>]>),
                        [SDNPHasChain]>;

// A value that must outlast its loop in each lane, while other lanes go on and overwrite its register.
def keep_mask : MaskOp<[i1], [i1], (i1 $x)>;
def keep_word : MaskOp<[i32], [i32], (i32 $x)>;
def keep_long : MaskOp<[i64], [i64], (i64 $x)>;
def keep_quad : MaskOp<[v4i32], [v4i32], (v4i32 $x)>;

// The input of a phi on an edge where its value is never used.
def any_value : SDNode<"any_value", SDTypeProfile<1, 0, []>> { let Symbol = "dagsel.any_value"; }

#endif
