// Each leaves the right bytes in memory, and still changes what a device or another work-item sees.
include "machine.td"

def ExtraStore : Pat<(any_store i32:$x, i32:$p), (seq (STORE (MOVI 666), $p), (STORE $x, $p))>;
def ExtraLoad  : Pat<(i32 (any_load i32:$p)), (seq (LOAD $p), (LOAD $p))>;
def Reorders   : Pat<(any_store (and (i32 (With<load, [Global, maybe_volatile, not_atomic]> i32:$p)), 0), i32:$q),
                     (seq (STORE (MOVI 0), $q), (LOAD $p))>;

def SwapsAfterLoad : Expand<(With<atomic_cmp_swap, [Global]> i32:$p, i32:$expected, $new),
                            (seq (i32 (load $p)):$old, (atomic_swap $p, (select (seteq $old, $expected), $new, $old)))>;

def LOAD_ADD_STORE : Inst<(ins GPR:$p, GPR:$x),
                          (seq (i32 (With<load, [Global]> i32:$p)):$old, (With<store, [Global]> (add $old, $x), $p), $old)>;
def Divisible : Pat<(With<atomic_load_add, [Global]> i32:$p, i32:$x), (LOAD_ADD_STORE $p, $x)>;

def CACHED_LOAD : Inst<(ins GPR:$p), (With<load, [Global, not_atomic]> i32:$p)>;
def NotAtomic : Pat<(i32 (any_load i32:$p)), (CACHED_LOAD $p)>;

// A right side's access is like the left side's first, which is the plain one.
def LosesVolatility : Combine<(any_store (i32 (With<load, [Global]> i32:$p)), i32:$q), (store (i32 (load $p)), $q)>;

// Nothing keeps this operation if its result is unused.
def read : SDNode<"read", SDTFixed<1, [i32, i32]>, [SDNPMayLoad]> {
  let Operands = (ops $p);
  let Semantics = (With<load, [Global]> $p);
}
def Droppable : Expand<(i32 (any_load i32:$p)), (read $p)>;

// The first rule to make it hands it a volatile access, so its own rules must keep that.
def write : SDNode<"write", SDTFixed<0, [i32, i32]>, [SDNPMayStore]> {
  let Operands = (ops $x, $p);
  let Semantics = (With<store, [Global]> $x, $p);
}
def WritesTwice : Expand<(any_store i32:$x, i32:$p), (seq (write $x, $p), (write $x, $p))>;
def SelectsTwice : Pat<(write $x, $p), (seq (STORE $x, $p), (STORE $x, $p))>;

def ADD_TO : Effect<(ins GPR:$x, GPR:$p), (With<store, [Global]> (add (With<load, [Global]> i32:$p), i32:$x), $p)>;
def ReadsTwice : Pat<(any_store (add (any_load i32:$p), i32:$x), $p), (seq (LOAD $p), (ADD_TO $x, $p))>;

// `$old` is selected on its own, so the addition happens twice.
def FETCH_ADD : Inst<(ins GPR:$p, GPR:$x), (With<atomic_load_add, [Global]> i32:$p, i32:$x)>;
def ReadsAndRepeats : Pat<(shl (With<atomic_load_add, [Global]>:$old i32:$p, i32:$x), 1), (ADD $old, (FETCH_ADD $p, $x))>;
def RepeatsBelow    : Pat<(sub (not:$x (i32 (any_load i32:$p))), 0), (seq (LOAD $p), $x)>;
