// Calls of the run-time library for what a machine cannot compute itself. The names are those of
// libgcc, compiler-rt and C's math library. A target that includes this needs a `CallingConv` with a
// `StackPointer`.
//
// A routine stands in where no register holds a type. A target without a multiplier or a divider
// adds `SoftMultiply` or `SoftDivide` for the types that it does hold.
#ifndef GENERIC_LIBRARY_TD
#define GENERIC_LIBRARY_TD

include "dagsel-machine.td"
include "generic/generic.td"

// A routine that computes one operation. `types` has the result's type and then the operands'.
class Routine<string symbol, SDNode op, list<ValueType> types>
    : LibraryCall<symbol, types, (ops), (ops)> {
  defvar names = !foreach(n, !range(!sub(!size(types), 1)), "x" # n);
  let Operands = !dag(ops, ?, names);
  let Semantics = !dag(op, ?, names);
  ValueType ResultType = !head(types);
  dag Left = (ResultType !dag(op, !tail(types), names));
}

// A call outranks the expansions into other operations, each of which might be a call too.
class Calls<Routine routine> : Expand<routine.Left, !setdagop(routine.Operands, routine)> {
  let AddedComplexity = 8;
}

//===- Integers -------------------------------------------------------------------------------===//

class IntegerRoutine<string name, SDNode op, ValueType type>
    : Routine<"__" # name # !if(!eq(type, i32), "si3", "di3"), op, [type, type, type]>;

multiclass SoftMultiply<ValueType type> {
  def : Calls<IntegerRoutine<"mul", mul, type>>;
}

multiclass SoftDivide<ValueType type> {
  foreach entry = [["div", "sdiv"], ["udiv", "udiv"], ["mod", "srem"], ["umod", "urem"]] in {
    defvar op = !cast<SDNode>(entry[1]);
    defvar routine = IntegerRoutine<entry[0], op, type>;
    def : Calls<routine>;
    // A product with the reciprocal would take more code than the call.
    def : CombineIf<(op type:$x, imm:$d), (routine $x, $d), (setugt (ctpop (abs $d)), 1)> {
      let AddedComplexity = 8;
    }
  }
}

let IfIllegal = [i64] in defm : SoftDivide<i64>;

//===- Floats ---------------------------------------------------------------------------------===//

// A comparison gives a number whose sign says how its operands are ordered.
class Comparison<string symbol, SDNode holds, ValueType type, int if_true, int if_false>
    : LibraryCall<symbol, [i32, type, type], (ops $x, $y), (select (holds $x, $y), if_true, if_false)>;

// `mode` is libgcc's name for the type, and `suffix` that of C's functions.
multiclass SoftFloat<ValueType type, ValueType integer, string mode, string suffix> {
  defvar as_integer = Of1<(integer (bitconvert (type $x)))>;

  let IfIllegal = [type] in {
    // A value is the `bitconvert` of an integer.
    def : Expand<(as_integer (bitconvert integer:$x)), (results $x)>;
    def : Expand<(freeze type:$x), (bitconvert (freeze (as_integer $x)))>;

    foreach op = [fadd, fsub, fmul, fdiv] in
      def : Calls<Routine<"__" # !substr(op.Opcode, 1) # mode # "3", op, [type, type, type]>>;
    def : Calls<Routine<"sqrt" # suffix, fsqrt, [type, type]>>;
    def : Calls<Routine<"fma" # suffix, fma, [type, type, type, type]>>;

    let AddedComplexity = 8 in {
      def : Expand<(setoeq type:$x, $y), (seteq (Comparison<"__eq" # mode # "2", setoeq, type, 0, 1> $x, $y), 0)>;
      def : Expand<(setune type:$x, $y), (setne (Comparison<"__ne" # mode # "2", setune, type, 1, 0> $x, $y), 0)>;
      def : Expand<(setogt type:$x, $y), (setgt (Comparison<"__gt" # mode # "2", setogt, type, 1, -1> $x, $y), 0)>;
      def : Expand<(setoge type:$x, $y), (setge (Comparison<"__ge" # mode # "2", setoge, type, 0, -1> $x, $y), 0)>;
      def : Expand<(setuo  type:$x, $y), (setne (Comparison<"__unord" # mode # "2", setuo, type, 1, 0> $x, $y), 0)>;
      def : Expand<(seto   type:$x, $y), (not (setuo $x, $y))>;
    }
  }

  foreach int_type = [i32, i64] in {
    defvar int_mode = !if(!eq(int_type, i32), "si", "di");
    defvar conversions = [Routine<"__fix" # mode # int_mode, fp_to_sint, [int_type, type]>,
                          Routine<"__fixuns" # mode # int_mode, fp_to_uint, [int_type, type]>,
                          Routine<"__float" # int_mode # mode, sint_to_fp, [type, int_type]>,
                          Routine<"__floatun" # int_mode # mode, uint_to_fp, [type, int_type]>];
    foreach routine = conversions in {
      def : Calls<routine> { let IfIllegal = [type]; }
      def : Calls<routine> { let IfLegal = [type]; let IfIllegal = [int_type]; }
    }
  }

  // No machine has all of these, and they are long in any case.
  def : Calls<Routine<"fmod" # suffix, frem, [type, type, type]>>;
  def : Calls<Routine<"ldexp" # suffix, fldexp, [type, type, i32]>>;
  def : Calls<Routine<"rint" # suffix, froundeven, [type, type]>>;
  def : Calls<Routine<"pow" # suffix, fpow, [type, type, type]>>;
  foreach op = [ffloor, fceil, ftrunc, fround, fsin, fcos, fexp, fexp2, fexp10, flog, flog2, flog10] in
    def : Calls<Routine<!substr(op.Opcode, 1) # suffix, op, [type, type]>>;
}

defm : SoftFloat<f32, i32, "sf", "f">;

#ifdef GENERIC_F64
defm : SoftFloat<f64, i64, "df", "">;

let IfIllegal = [f64] in {
  def : Calls<Routine<"__extendsfdf2", fpextend, [f64, f32]>>;
  def : Calls<Routine<"__truncdfsf2", fpround, [f32, f64]>>;
}

defvar F64Sign = !shl(1, 63);
defvar LongOf   = Of1<(i64 (bitconvert (f64 $x)))>;
defvar DoubleOf = Of1<(f64 (bitconvert (i64 $x)))>;

def : Expand<(fneg f64:$x),           (DoubleOf (xor (LongOf $x), F64Sign))>;
def : Expand<(fabs f64:$x),           (DoubleOf (and (LongOf $x), 0x7fffffffffffffff))>;
def : Expand<(fcopysign f64:$x, $y),  (DoubleOf (or (LongOf (fabs $x)), (and (LongOf $y), F64Sign)))>;
def : Expand<(select $c, f64:$x, $y), (DoubleOf (select $c, (LongOf $x), (LongOf $y)))>;

// Tests an `f32` of the same class.
defvar magnitude = (and (LongOf $x), 0x7fffffffffffffff);
def : Expand<(is_fpclass f64:$x, $mask),
             (is_fpclass (f32 (bitconvert (or (and (hi32 (LongOf $x)), F32Sign),
                 (select (setuge magnitude, 0x7ff8000000000000), 0x7fc00000,
                 (select (setugt magnitude, 0x7ff0000000000000), 0x7f800001,
                 (select (seteq magnitude, 0x7ff0000000000000), F32Infinity,
                 (select (setuge magnitude, 0x10000000000000), 0x800000, (zext (setne magnitude, 0))))))))), $mask)>;

def : Expand<(fminnum f64:$x, $y), (select (or (setogt $y, $x), (setune $y, $y)), $x, $y)>;
def : Expand<(fmaxnum f64:$x, $y), (select (or (setogt $x, $y), (setune $y, $y)), $x, $y)>;

// Equal operands differ at most in the sign of a zero.
class DoubleExtremum<SDNode op, dag first_wins, SDNode merge>
    : Expand<(op f64:$x, $y),
             (select (setuo $x, $y), "nan",
                     (select (setoeq $x, $y), (DoubleOf (merge (LongOf $x), (LongOf $y))), (select first_wins, $x, $y)))>;
def : DoubleExtremum<fminimum, (setogt $y, $x), or>;
def : DoubleExtremum<fmaximum, (setogt $x, $y), and>;

defvar DoublePower = Of1<(DoubleOf (shl (i64 (zext (add (i32 $x), 1023))), 52))>;
foreach width = [1, 8, 16, 32, 64] in {
  defvar type = !cast<ValueType>("i" # width);
  def : Expand<(type (fp_to_uint_sat f64:$x)),
               (select (setoge $x, (DoublePower width)), -1, (select (setogt $x, "0.0"), (fp_to_uint $x), 0))>;
  def : Expand<(type (fp_to_sint_sat f64:$x)),
               (seq (shl (type 1), !sub(width, 1)):$least,
                    (select (setogt (DoublePower !sub(width, 1)), (fabs $x)), (fp_to_sint $x),
                            (select (setogt $x, "0.0"), (not $least), (select (setoeq $x, $x), $least, 0))))>;
}

def : Expand<(f64 (uint_to_fp SubWord:$x)), (sint_to_fp (zext32 $x))>;
def : Expand<(f64 (sint_to_fp SubWord:$x)), (sint_to_fp (sext32 $x))>;
foreach convert = [fp_to_sint, fp_to_uint] in
  def : Expand<(SubWord (convert f64:$x)), (trunc (i32 (fp_to_sint $x)))>;
#endif

#endif
