// Source operands: a region of a register, followed by source modifiers.
//
// Only the last source of an instruction can be an immediate, so each form `X` has a variant `XOrImm`.

//===- Regions --------------------------------------------------------------------------------===//

// A strided region reads one byte or word of each lane, and extends it. If `bits` is 0, it reads the whole dword.
def region_of : PatFrag<(ops i32:$value, i8:$bits, i8:$at, i1:$signed),
  (select (seteq $bits, 0), $value,
          (seq (sub 32, (zext32 $bits)):$spare,
               (shl $value, (sub $spare, (zext32 $at))):$top,
               (select $signed, (sra $top, $spare), (srl $top, $spare))))>;

// A listing writes the second byte, unsigned, as `%3.ub1`.
defvar RegionText = (spell $value, (spell_by (seteq $bits, 0),
  (spell ".", (spell_by $signed, "u"), (spell_by (seteq $bits, 8), "w", "b"), (udiv $at, (umax $bits, 1)))));

// Whether a region can read a field of `$bits` bits at bit `$at`.
def is_region : PatFrag<(ops i32:$bits, i32:$at),
                        (and (or (seteq $bits, 8), (seteq $bits, 16)),
                             (and (is_disjoint $at, (sub $bits, 1)), (setult $at, 32)))>;

def byte_of     : Of1<(i8 (trunc (i32 $x)))>;
def is_low_mask : Of1<(or (seteq (i32 $x), 0xff), (seteq $x, 0xffff))>;

class AlternativeIf<ComplexPattern form, dag left, dag outputs, dag guard> : Alternative<form, left, outputs> {
  let Guard = guard;
}

// An operand form whose first fields describe a region. Its `modifiers` are 0 unless an alternative sets them.
class Region<DAGOperand values, dag modifiers = (outs), PatFrag modified = Of1<(i32 $x)>>
    : ComplexPattern<i32, !con((outs values:$value, i8imm:$bits, i8imm:$at, i1imm:$signed), modifiers),
                     !con((modified (region_of $value, $bits, $at, $signed)),
                          !dag(modified, ?, !foreach(n, !range(!size(modifiers)), !getdagname(modifiers, n))))> {
  dag Unmodified = !dag(outs, !listsplat(0, !size(modifiers)), ?);
  let Listing = RegionText;
}

class RegionIf<Region form, dag left, dag region, dag guard = (ops)>
    : AlternativeIf<form, left, !con(region, form.Unmodified), guard>;

multiclass ZeroExtended<Region form> {
  def : RegionIf<form, (zext32 Narrow:$x), (outs $x, (bit_width $x), 0, 0)>;
  def : RegionIf<form, (and i32:$x, imm:$m), (outs $x, (byte_of (ctpop $m)), 0, 0), (is_low_mask $m)>;
  def : RegionIf<form, (and (srl i32:$x, imm:$at), imm:$m), (outs $x, (byte_of (ctpop $m)), (byte_of $at), 0),
                 (and (is_low_mask $m), (is_region (ctpop $m), $at))>;
  def : RegionIf<form, (srl i32:$x, imm:$at), (outs $x, (byte_of (sub 32, $at)), (byte_of $at), 0),
                 (is_region (sub 32, $at), $at)>;
  foreach dimension = 0...2 in
    def : RegionIf<form, (i32 (local_id:$id dimension)), (outs LaunchRegister<local_id, dimension>.Named, 16, 0, 0),
                   (known_at_most $id, 0xffff)>;
}

multiclass SignExtended<Region form> {
  def : RegionIf<form, (sext32 Narrow:$x), (outs $x, (bit_width $x), 0, 1)>;
  def : RegionIf<form, (sra (shl i32:$x, imm:$up), imm:$down),
                 (outs $x, (byte_of (sub 32, $down)), (byte_of (sub $down, $up)), 1),
                 (is_region (sub 32, $down), (sub $down, $up))>;
  def : RegionIf<form, (sra i32:$x, imm:$at), (outs $x, (byte_of (sub 32, $at)), (byte_of $at), 1),
                 (is_region (sub 32, $at), $at)>;
}

class Whole<Region form> : RegionIf<form, (i32 $x), (outs $x, 0, 0, 0)>;

multiclass AnyRegion<Region form> {
  defm : ZeroExtended<form>;
  defm : SignExtended<form>;
  def : Whole<form>;
}

//===- Integers -------------------------------------------------------------------------------===//

def int_modified : PatFrag<(ops i32:$x, i1:$neg, i1:$abs),
                           (seq (select $abs, (abs $x), $x):$size, (select $neg, (ineg $size), $size))>;
def inverted_if  : PatFrag<(ops $x, i1:$not), (select $not, (not $x), $x)>;

defvar NegText = (spell_by $neg, "", "-");
defvar AbsText = (spell_by $abs, "", "|");

// Negation wraps at the source's width, so it is folded only on whole dwords, and in operations that wrap.
multiclass IntForm<DAGOperand values> {
  def NAME : Region<values, (outs i1imm:$neg, i1imm:$abs), int_modified> {
    let Listing = (spell NegText, AbsText, RegionText, AbsText);
  }
  defvar form = !cast<Region>(NAME);
  defm : AnyRegion<form>;
  def : Alternative<form, (ineg i32:$x),       (outs $x, 0, 0, 0, 1, 0)>;
  def : Alternative<form, (abs i32:$x),        (outs $x, 0, 0, 0, 0, 1)>;
  def : Alternative<form, (ineg (abs i32:$x)), (outs $x, 0, 0, 0, 1, 1)>;
}

// In logic instructions, the negate modifier means bitwise not.
multiclass LogicForm<DAGOperand values> {
  def NAME : Region<values, (outs i1imm:$not), inverted_if> {
    let Listing = (spell (spell_by $not, "", "~"), RegionText);
  }
  defvar form = !cast<Region>(NAME);
  defm : AnyRegion<form>;
  def : Alternative<form, (not i32:$x), (outs $x, 0, 0, 0, 1)> { let Requires = [Gen8]; }
}

defm Int        : IntForm<Dword>;
defm IntOrImm   : IntForm<DwordOrConstant>;
defm IntOrShort : IntForm<DwordOrConstant>;
defm Logic      : LogicForm<Dword>;
defm LogicOrImm : LogicForm<DwordOrConstant>;

// For comparisons, saturation and other operations that depend on the signedness of their sources.
def Signed        : Region<Dword>;
def SignedOrImm   : Region<DwordOrConstant>;
def Unsigned      : Region<Dword>;
def UnsignedOrImm : Region<DwordOrConstant>;

foreach form = [Signed, SignedOrImm] in
  defm : AnyRegion<form>;
foreach form = [Unsigned, UnsignedOrImm] in {
  defm : ZeroExtended<form>;
  def : Whole<form>;
}

foreach form = [IntOrImm, LogicOrImm, SignedOrImm, UnsignedOrImm] in
  def : RegionIf<form, (i32 imm:$c), (outs $c, 0, 0, 0)>;

// In a three-source instruction, an immediate has at most 16 bits.
def fits_signed_word : Of1<(setult (add (i32 $x), 0x8000), 0x10000)>;
def short_imm        : ImmLeaf<i32, (setult (add $imm, 0x8000), 0x18000)>;

def : RegionIf<IntOrShort, (i32 short_imm:$c), (outs $c, 0, 0, 0)>;

// A source without regions or modifiers.
def PlainOrImm : ComplexPattern<i32, (outs DwordOrConstant:$value), (i32 $value)>;
def : Alternative<PlainOrImm, (i32 imm:$c), (outs $c)>;
def : Alternative<PlainOrImm, (i32 $x),     (outs $x)>;

// The fields of the operand form `form` that read `$x` negated.
class Negated<Region form> : PatFrag<(ops $x), (form $x, 0, 0, 0, 1, 0)>;

//===- Floats ---------------------------------------------------------------------------------===//

multiclass FloatForm<ValueType type, DAGOperand values> {
  def NAME : ComplexPattern<type, (outs values:$value, i1imm:$neg, i1imm:$abs),
                            (seq (select $abs, (fabs (type $value)), $value):$size, (select $neg, (fneg $size), $size))> {
    let Listing = (spell NegText, AbsText, $value, AbsText);
  }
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

def Predicate : ComplexPattern<i1, (outs Flags:$value, i1imm:$inverted), (xor $value, $inverted)> {
  let Listing = (spell (spell_by $inverted, "", "!"), $value);
}
def : Alternative<Predicate, (not i1:$p), (outs $p, 1)>;
def : Alternative<Predicate, (i1 $p),     (outs $p, 0)>;
