// Sets of types and small fragments that the shared rules are written with.
#ifndef GENERIC_COMMON_TD
#define GENERIC_COMMON_TD

def Narrow  : TypeSet<[i8, i16]>;
def SubWord : TypeSet<[i1, i8, i16]>;
def Wide    : TypeSet<[i32, i64]>;
def Logical : TypeSet<[i1, i32, i64]>;

// A target defines these macros if it has 64-bit floats or 64-bit addresses.
#ifdef GENERIC_F64
def Float  : TypeSet<[f32, f64]>;
def Scalar : TypeSet<[i1, i32, i64, f32, f64]>;
#else
def Float  : TypeSet<[f32]>;
def Scalar : TypeSet<[i1, i32, i64, f32]>;
#endif

#ifdef GENERIC_ADDRESS64
def Pointer : TypeSet<[i32, i64]>;
#else
def Pointer : TypeSet<[i32]>;
#endif

// A type in which narrower integers are computed, on the processors that have it and lack `absent`.
class GenericWord<ValueType type, Types narrower, list<ValueType> absent> {
  ValueType Type = type;
  Types Narrower = narrower;
  list<ValueType> Absent = absent;
}
defvar GenericWords = [GenericWord<i32, Narrow, []>, GenericWord<i64, TypeSet<[i8, i16, i32]>, [i32]>];

class CombineIf<dag left, dag right, dag guard> : Combine<left, right> { let Guard = guard; }
class ExpandIf<dag left, dag right, dag guard> : Expand<left, right> { let Guard = guard; }

// The usual reasons for `Unproved`.
defvar TooWideForSolvers   = "solvers cannot multiply or divide whole words";
defvar FloatsBeyondSolvers = "its float arithmetic is beyond solvers";
defvar BoundedByTests      = "no solver computes an error bound";

class Of1<dag term> : PatFrag<(ops $x), term>;
class Of2<dag term> : PatFrag<(ops $x, $y), term>;

// An operation with one use, so that a rule which folds it also removes it.
class Sole<SDPatternOperator op> : With<op, [one_use]>;

// An operation with `relaxed` or `afn`, which may be approximated.
class Rough<SDNode op, dag operands> : PatFrags<operands, [
  !setdagop(operands, With<op, [relaxed]>), !setdagop(operands, With<op, [afn]>)]>;

//===- Extensions and parts of values ---------------------------------------------------------===//

def any32  : Of1<(i32 (anyext $x))>;
def zext32 : Of1<(i32 (zext $x))>;
def sext32 : Of1<(i32 (sext $x))>;
def zext64 : Of1<(i64 (zext $x))>;
def lo32   : Of1<(i32 (low_half $x))>;
def hi32   : Of1<(i32 (high_half $x))>;

def bits_of  : Of1<(i32 (bitconvert (f32 $x)))>;
def float_of : Of1<(f32 (bitconvert (i32 $x)))>;

//===- Integers -------------------------------------------------------------------------------===//

def top_bit     : Of1<(sub (bit_width $x), 1)>;
def sign_mask   : Of1<(sra $x, (top_bit $x))>;
def is_negative : Of1<(setgt 0, $x)>;
def is_pow2     : Of1<(seteq (ctpop $x), 1)>;
def ones_below  : Of1<(sub (shl 1, $x), 1)>;

// The amount `$x`, modulo the width of its type.
def wrapped : Of1<(and $x, (top_bit $x))>;

// `$x`, negated if `$y` is all ones. `$y` must be all ones or zero.
def negate_if : Of2<(sub (xor $x, $y), $y)>;

// Whether every set bit of `$x` is also set in `$y`, and whether none is.
def is_subset   : Of2<(seteq (and $x, (not $y)), 0)>;
def is_disjoint : Of2<(seteq (and $x, $y), 0)>;

//===- Known bits -----------------------------------------------------------------------------===//

// The bits of `$x` that may be one. As a number, that is its greatest possible unsigned value.
def maybe_ones : Of1<(not (known_zeros $x))>;

// The signed range of an `i32`, from its known bits and its number of sign bits.
def signed_bound : Of1<(srl 0x7fffffff, (sub (sign_bits $x), 1))>;
def signed_min   : Of1<(smax (or (known_ones $x), (and (maybe_ones $x), 0x80000000)), (not (signed_bound $x)))>;
def signed_max   : Of1<(smin (and (maybe_ones $x), (or (known_ones $x), 0x7fffffff)), (signed_bound $x))>;

def known_nonnegative : Of1<(is_negative (known_zeros $x))>;
def known_at_most     : Of2<(setule (maybe_ones $x), $y)>;

//===- Floats ---------------------------------------------------------------------------------===//

defvar F32Sign     = 0x80000000;
defvar F32Infinity = 0x7f800000;

def magnitude_of : Of1<(and (bits_of $x), 0x7fffffff)>;
def rough_divide : Of2<(With<fdiv, [relaxed]> $x, $y)>;
def reciprocal   : Of1<(rough_divide "1.0", $x)>;

#endif
