// Where an ALU instruction reads an operand: a register, an inline constant, or a literal in the word
// after the instruction. The field `literal` is that word, or else zero.

// The integers from -16 to 64 are inline, and so are 0.5, 1, 2 and 4 of either sign.
def is_small : Of1<(setule (add $x, 16), 80)>;

class IsInlineFloat<int half, int exponent_bit, int sign>
    : Of1<(seteq (and (sub $x, half), !sub(!sub(sign, 1), !mul(3, exponent_bit))), 0)>;

def is_inline_word   : Of1<(or (is_small (i32 $x)), (IsInlineFloat<0x3f000000, 0x800000, 0x80000000> $x))>;
def is_inline_half   : Of1<(or (seteq (i16 $x), 0), (IsInlineFloat<0x3800, 0x400, 0x8000> $x))>;
def is_inline_double : Of1<(or (seteq (i64 $x), 0),
                               (and (seteq (lo32 $x), 0), (IsInlineFloat<0x3fe00000, 0x100000, 0x80000000> (hi32 $x))))>;

class AlternativeIf<ComplexPattern form, dag left, dag outputs, dag guard> : Alternative<form, left, outputs> {
  let Guard = guard;
}

//===- Integers --------------------------------------------------------------------------------===//

class PlainSource<ValueType type, RegisterClass registers>
    : ComplexPattern<type, (outs RegisterOrImmediate<registers>:$value, i32imm:$literal), (type $value)> {
  let Listing = (spell $value);
}

// A scalar instruction always has room for a literal. The long encoding of a vector one has it only on RDNA.
multiclass WordSource<RegisterClass registers, list<Feature> has_literal> {
  def NAME : PlainSource<i32, registers>;
  defvar form = !cast<ComplexPattern>(NAME);
  foreach entry = [(ops i32, (i32 $c)), (ops f32, (bits_of $c))] in {
    defvar type = !getdagarg<ValueType>(entry, 0);
    defvar constant = (type imm:$c);
    defvar word = !getdagarg<dag>(entry, 1);
    def : AlternativeIf<form, constant, (outs word, 0), (is_inline_word word)> { let AddedComplexity = 1; }
    def : Alternative<form, constant, (outs word, word)> { let Requires = has_literal; let AddedComplexity = 1; }
  }
  def : Alternative<form, (i32 $x), (outs $x, 0)>;
}

defm SSrc32 : WordSource<SReg32, []>;
defm VSrc32 : WordSource<VReg32, [RDNA]>;

multiclass LongSource<RegisterClass registers> {
  def NAME : PlainSource<i64, registers>;
  def : AlternativeIf<!cast<ComplexPattern>(NAME), (i64 imm:$c), (outs $c, 0), (is_small $c)>;
  def : Alternative<!cast<ComplexPattern>(NAME), (i64 $x), (outs $x, 0)>;
}

defm SSrc64 : LongSource<SReg64>;
defm VSrc64 : LongSource<VReg64>;

//===- Floats ----------------------------------------------------------------------------------===//

defvar Neg = 1;
defvar Abs = 2;

def has_bit  : Of2<(setne (and $x, $y), 0)>;
def modified : PatFrag<(ops i8:$mods, $x),
                       (seq (select (has_bit $mods, Abs), (fabs $x), $x):$size,
                            (select (has_bit $mods, Neg), (fneg $size), $size))>;

// `literal` is the word that holds the constant `$c`, and `fits` says whether it holds all of it.
multiclass FloatSource<ValueType type, RegisterClass registers, dag is_inline, dag literal, dag fits = (ops)> {
  def NAME : ComplexPattern<type, (outs RegisterOrImmediate<registers>:$value, i32imm:$literal, i8imm:$mods),
                            (modified $mods, type:$value)> {
    let Listing = (spell (spell_by $mods, "", "-", "|", "-|"), type:$value, (spell_by (srl $mods, 1), "", "|"));
  }
  defvar form = !cast<ComplexPattern>(NAME);
  def : AlternativeIf<form, (type imm:$c), (outs $c, 0, 0), is_inline> { let AddedComplexity = 1; }
  def : AlternativeIf<form, (type imm:$c), (outs $c, literal, 0), fits> { let Requires = [RDNA]; }
  def : Alternative<form, (fneg (fabs type:$x)), (outs $x, 0, !or(Neg, Abs))>;
  def : Alternative<form, (fabs type:$x),        (outs $x, 0, Abs)>;
  def : Alternative<form, (fneg type:$x),        (outs $x, 0, Neg)>;
  def : Alternative<form, (type $x),             (outs $x, 0, 0)>;
}

defm FSrc16 : FloatSource<f16, VReg32, (is_inline_half (half_bits $c)), (zext32 (half_bits $c))>;
defm FSrc32 : FloatSource<f32, VReg32, (is_inline_word (bits_of $c)), (bits_of $c)>;
defm FSrc64 : FloatSource<f64, VReg64, (is_inline_double (long_bits $c)), (high_bits $c), (seteq (lo32 (long_bits $c)), 0)>;

// A pair of 16-bit values. Bit 3 takes the high result from the high half, and bit 1 negates that.
defvar Paired = 8;

def PSrc16 : ComplexPattern<v2f16, (outs RegisterOrImmediate<VReg32>:$value, i8imm:$mods),
                            (select (has_bit $mods, Neg), (fneg v2f16:$value), $value)> {
  let Listing = (spell (spell_by (and $mods, Neg), "", "-"), $value);
}
def : Alternative<PSrc16, (fneg v2f16:$x), (outs $x, !or(Paired, 3))>;
def : Alternative<PSrc16, (v2f16 $x),      (outs $x, Paired)>;
