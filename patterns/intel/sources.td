// How an instruction reads an operand: a region of a register, then modifiers.
//
// Only the last source of an instruction can be an immediate, so each form `X` has a twin `XOrImm`.

//===- Regions --------------------------------------------------------------------------------===//

// With a stride, a source reads one byte or word of each lane and extends it. No `bits` means all.
def region_of : PatFrag<(ops i32:$value, i8:$bits, i8:$at, i1:$signed),
  (select (seteq $bits, 0), $value,
          (seq (sub 32, (zext32 $bits)):$spare,
               (shl $value, (sub $spare, (zext32 $at))):$top,
               (select $signed, (sra $top, $spare), (srl $top, $spare))))>;

// A field of `$bits` bits can start at bit `$at`.
def is_region : PatFrag<(ops i32:$bits, i32:$at),
                        (and (or (seteq $bits, 8), (seteq $bits, 16)),
                             (and (is_disjoint $at, (sub $bits, 1)), (setult $at, 32)))>;

def byte_of     : Of1<(i8 (trunc (i32 $x)))>;
def is_low_mask : Of1<(or (seteq (i32 $x), 0xff), (seteq $x, 0xffff))>;

class AlternativeIf<ComplexPattern form, dag left, dag outputs, dag guard> : Alternative<form, left, outputs> {
  let Guard = guard;
}

// `rest` fills the fields after `value`, `bits` and `at`.
multiclass ZeroExtended<ComplexPattern form, dag rest> {
  def : Alternative<form, (zext32 Narrow:$x), !con((outs $x, (bit_width $x), 0), rest)>;
  def : AlternativeIf<form, (and i32:$x, imm:$m), !con((outs $x, (byte_of (ctpop $m)), 0), rest), (is_low_mask $m)>;
  def : AlternativeIf<form, (and (srl i32:$x, imm:$at), imm:$m),
                      !con((outs $x, (byte_of (ctpop $m)), (byte_of $at)), rest),
                      (and (is_low_mask $m), (is_region (ctpop $m), $at))>;
  def : AlternativeIf<form, (srl i32:$x, imm:$at), !con((outs $x, (byte_of (sub 32, $at)), (byte_of $at)), rest),
                      (is_region (sub 32, $at), $at)>;
  foreach dimension = 0...2 in
    def : Alternative<form, (i32 (local_id dimension)),
                      !con((outs LaunchRegister<local_id, dimension>.Named, 16, 0), rest)>;
}

multiclass SignExtended<ComplexPattern form, dag rest> {
  def : Alternative<form, (sext32 Narrow:$x), !con((outs $x, (bit_width $x), 0), rest)>;
  def : AlternativeIf<form, (sra (shl i32:$x, imm:$up), imm:$down),
                      !con((outs $x, (byte_of (sub 32, $down)), (byte_of (sub $down, $up))), rest),
                      (is_region (sub 32, $down), (sub $down, $up))>;
  def : AlternativeIf<form, (sra i32:$x, imm:$at), !con((outs $x, (byte_of (sub 32, $at)), (byte_of $at)), rest),
                      (is_region (sub 32, $at), $at)>;
}

//===- Integers -------------------------------------------------------------------------------===//

def negated_if  : PatFrag<(ops i1:$neg, $x), (select $neg, (ineg $x), $x)>;
def absolute_if : PatFrag<(ops i1:$abs, $x), (select $abs, (abs $x), $x)>;
def inverted_if : PatFrag<(ops i1:$not, $x), (select $not, (not $x), $x)>;

// Negation wraps at the width of the source, so only whole dwords take it, in operations that wrap.
multiclass IntForm<DAGOperand values> {
  def NAME : ComplexPattern<i32, (outs values:$value, i8imm:$bits, i8imm:$at, i1imm:$signed, i1imm:$neg, i1imm:$abs),
                            (negated_if $neg, (absolute_if $abs, (region_of $value, $bits, $at, $signed)))>;
  defvar form = !cast<ComplexPattern>(NAME);
  defm : ZeroExtended<form, (outs 0, 0, 0)>;
  defm : SignExtended<form, (outs 1, 0, 0)>;
  def : Alternative<form, (ineg i32:$x),       (outs $x, 0, 0, 0, 1, 0)>;
  def : Alternative<form, (abs i32:$x),        (outs $x, 0, 0, 0, 0, 1)>;
  def : Alternative<form, (ineg (abs i32:$x)), (outs $x, 0, 0, 0, 1, 1)>;
  def : Alternative<form, (i32 $x),            (outs $x, 0, 0, 0, 0, 0)>;
}

// In logic, the bit that asks for negation inverts instead.
multiclass LogicForm<DAGOperand values> {
  def NAME : ComplexPattern<i32, (outs values:$value, i8imm:$bits, i8imm:$at, i1imm:$signed, i1imm:$not),
                            (inverted_if $not, (region_of $value, $bits, $at, $signed))>;
  defvar form = !cast<ComplexPattern>(NAME);
  defm : ZeroExtended<form, (outs 0, 0)>;
  defm : SignExtended<form, (outs 1, 0)>;
  def : Alternative<form, (not i32:$x), (outs $x, 0, 0, 0, 1)> { let Requires = [Gen8]; }
  def : Alternative<form, (i32 $x),     (outs $x, 0, 0, 0, 0)>;
}

// Comparisons, saturation and the like see the exact number that a source stands for.
multiclass SignedForm<DAGOperand values> {
  def NAME : ComplexPattern<i32, (outs values:$value, i8imm:$bits, i8imm:$at, i1imm:$signed),
                            (region_of $value, $bits, $at, $signed)>;
  defvar form = !cast<ComplexPattern>(NAME);
  defm : ZeroExtended<form, (outs 0)>;
  defm : SignExtended<form, (outs 1)>;
  def : Alternative<form, (i32 $x), (outs $x, 0, 0, 0)>;
}

multiclass UnsignedForm<DAGOperand values> {
  def NAME : ComplexPattern<i32, (outs values:$value, i8imm:$bits, i8imm:$at), (region_of $value, $bits, $at, 0)>;
  defvar form = !cast<ComplexPattern>(NAME);
  defm : ZeroExtended<form, (outs)>;
  def : Alternative<form, (i32 $x), (outs $x, 0, 0)>;
}

defm Int           : IntForm<Dword>;
defm IntOrImm      : IntForm<DwordOrConstant>;
defm Logic         : LogicForm<Dword>;
defm LogicOrImm    : LogicForm<DwordOrConstant>;
defm Signed        : SignedForm<Dword>;
defm SignedOrImm   : SignedForm<DwordOrConstant>;
defm Unsigned      : UnsignedForm<Dword>;
defm UnsignedOrImm : UnsignedForm<DwordOrConstant>;

def : Alternative<IntOrImm,      (i32 imm:$c), (outs $c, 0, 0, 0, 0, 0)>;
def : Alternative<LogicOrImm,    (i32 imm:$c), (outs $c, 0, 0, 0, 0)>;
def : Alternative<SignedOrImm,   (i32 imm:$c), (outs $c, 0, 0, 0)>;
def : Alternative<UnsignedOrImm, (i32 imm:$c), (outs $c, 0, 0)>;

// Neither regions nor modifiers.
def PlainOrImm : ComplexPattern<i32, (outs DwordOrConstant:$value), (i32 $value)>;
def : Alternative<PlainOrImm, (i32 imm:$c), (outs $c)>;
def : Alternative<PlainOrImm, (i32 $x),     (outs $x)>;

// An instruction with three sources has room for 16 bits of an immediate.
def fits_signed_word : Of1<(setult (add (i32 $x), 0x8000), 0x10000)>;
def short_imm        : ImmLeaf<i32, (or (fits_signed_word $imm), (setult $imm, 0x10000))>;

defm IntOrShort : IntForm<DwordOrConstant>;
def : Alternative<IntOrShort, (i32 short_imm:$c), (outs $c, 0, 0, 0, 0, 0)>;

// `$x`, negated, as the fields of a source.
class Negated<ComplexPattern form> : PatFrag<(ops $x), (form $x, 0, 0, 0, 1, 0)>;

//===- Floats ---------------------------------------------------------------------------------===//

multiclass FloatForm<ValueType type, DAGOperand values> {
  def NAME : ComplexPattern<type, (outs values:$value, i1imm:$neg, i1imm:$abs),
                            (seq (select $abs, (fabs (type $value)), $value):$size, (select $neg, (fneg $size), $size))>;
  defvar form = !cast<ComplexPattern>(NAME);
  def : Alternative<form, (fneg type:$x),        (outs $x, 1, 0)>;
  def : Alternative<form, (fabs type:$x),        (outs $x, 0, 1)>;
  def : Alternative<form, (fneg (fabs type:$x)), (outs $x, 1, 1)>;
  def : Alternative<form, (type $x),             (outs $x, 0, 0)>;
}

defm Real      : FloatForm<f32, Dword>;
defm RealOrImm : FloatForm<f32, DwordOrConstant>;
defm Double    : FloatForm<f64, Qword>;

def : Alternative<RealOrImm, (f32 imm:$c), (outs $c, 0, 0)>;

//===- Flags ----------------------------------------------------------------------------------===//

def Predicate : ComplexPattern<i1, (outs Flags:$value, i1imm:$inverted), (xor $value, $inverted)>;
def : Alternative<Predicate, (not i1:$p), (outs $p, 1)>;
def : Alternative<Predicate, (i1 $p),     (outs $p, 0)>;
