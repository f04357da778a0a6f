// Where an ALU instruction reads an operand. Each source has a `file` and a `value`.

defvar Direct    = 0; // a register or a constant
defvar Arguments = 1; // a kernel's arguments in the constant file, by byte address
defvar Buffers   = 2; // the constant buffers in the constant file, 64 KiB apart

def RegisterOrConstant : RegisterOrImmediate<R600_Reg32>;

// A load from the constant buffer that `$bank` names.
class BufferLoad<ValueType type>
    : PatFrag<(ops i32:$bank, i32:$address),
              !foldl((type (With<load, [ConstantBuffer0]> $address)), !range(1, 16), others, bank,
                     (select (seteq $bank, bank),
                             (With<load, [!cast<AddressSpace>("ConstantBuffer" # bank)]> $address),
                             others))>;

def buffer_word : SDNode<"buffer_word", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>]>> {
  let Operands = (ops $place);
  let Semantics = (BufferLoad<i32> (srl $place, 16), (and $place, 0xffff));
}

def read_source : PatFrag<(ops i8:$file, i32:$value),
                          (select (setult $file, Arguments), $value,
                          (select (seteq $file, Arguments), (With<load, [Param]> $value),
                                                            (buffer_word $value)))>;

def float_source : PatFrag<(ops $file, $value), (float_of (read_source $file, $value))>;
def negated_if   : PatFrag<(ops $neg, $x), (select $neg, (fneg $x), $x)>;
def absolute_if  : PatFrag<(ops $abs, $x), (select $abs, (fabs $x), $x)>;

// A listing names a word of the constant file as AMD's tools do: `KC0[2].Y`.
class Spelled<dag value> {
  dag Text = (spell_by (setuge $file, Arguments), value,
                       (spell "KC", (srl $value, 16), "[", (and (srl $value, 4), 0xfff), "].",
                              (spell_by (and (srl $value, 2), 3), "X", "Y", "Z", "W")));
}

// `MOV` moves integers too, and few floats are as near to zero as their bits are.
defvar FloatText = Spelled<(spell_by (setult (add $value, 0x800000), 0x1000000), f32:$value, i32:$value)>.Text;
defvar NegText   = (spell_by $neg, "", "-");
defvar AbsText   = (spell_by $abs, "", "|");

// The modifiers are defined for float instructions only, and three sources leave no bit for `abs`.
def Source : ComplexPattern<i32, (outs i8imm:$file, RegisterOrConstant:$value),
                            (read_source $file, $value)> {
  let Listing = Spelled<(spell $value)>.Text;
}
def NegSource : ComplexPattern<f32, (outs i8imm:$file, RegisterOrConstant:$value, i1imm:$neg),
                               (negated_if $neg, (float_source $file, $value))> {
  let Listing = (spell NegText, FloatText);
}
def NegAbsSource : ComplexPattern<f32, (outs i8imm:$file, RegisterOrConstant:$value, i1imm:$neg, i1imm:$abs),
                                  (negated_if $neg, (absolute_if $abs, (float_source $file, $value)))> {
  let Listing = (spell NegText, AbsText, FloatText, AbsText);
}

//===- Finding the fields ---------------------------------------------------------------------===//

// Four constants have a register's number. Of those, 0.5 and 1.0 differ in one bit.
defvar One       = 0x3f800000;
defvar HalfToOne = 0x00800000;
def is_inline : PatFrag<(ops i32:$bits), (or (setult $bits, 2), (seteq (or $bits, HalfToOne), One))>;

def argument_address : ImmLeaf<i32, (seteq (and $imm, 0xffff0003), 0)>;
def argument         : PatFrag<(ops $address), (With<load, [Param]> $address)>;

// Values that need no instruction, under one way to `wrap` them in modifiers.
multiclass Stored<ComplexPattern form, SDPatternOperator wrap, Types types, dag modifiers> {
  def : Alternative<form, (wrap (types (argument argument_address:$address))),
                    !con((outs Arguments, $address), modifiers)>;
  def : Alternative<form, (wrap (f32 (bitconvert (buffer_word imm:$place)))),
                    !con((outs Buffers, $place), modifiers)>;
}

def fnegabs : Of1<(fneg (fabs $x))>;

multiclass Unmodified<ComplexPattern form, ValueType type, dag off> {
  defm : Stored<form, Word, Word, off>;
  def : Alternative<form, (i32 imm:$c), !con((outs Direct, $c), off)>;
  def : Alternative<form, (f32 imm:$c), !con((outs Direct, (bits_of $c)), off)>;
  def : Alternative<form, (type $x), !con((outs Direct, $x), off)>;
}

multiclass Modified<ComplexPattern form, SDPatternOperator wrap, dag modifiers> {
  defm : Stored<form, wrap, f32, modifiers>;
  def : Alternative<form, (wrap f32:$x), !con((outs Direct, $x), modifiers)>;
}

defm : Unmodified<Source, i32, (outs)>;
defm : Unmodified<NegSource, f32, (outs 0)>;
defm : Unmodified<NegAbsSource, f32, (outs 0, 0)>;

defm : Modified<NegSource, fneg, (outs 1)>;
defm : Modified<NegAbsSource, fneg, (outs 1, 0)>;
defm : Modified<NegAbsSource, fabs, (outs 0, 1)>;
defm : Modified<NegAbsSource, fnegabs, (outs 1, 1)>;

def : Alternative<Source, (buffer_word imm:$place), (outs Buffers, $place)>;
def : Alternative<Source, (i1 imm:$c), (outs Direct, (i32 (sext $c)))>;
def : Alternative<Source, (i32 global_address:$global), (outs Direct, $global)>;

// The integer 1 is a denormal, which a modifier may flush.
def negated_inline : ImmLeaf<f32, (and (is_inline (bits_of (fneg $imm)):$bits), (setne $bits, 1))>;
def : Alternative<NegSource, (f32 negated_inline:$c), (outs Direct, (bits_of (fneg $c)), 1)>;
def : Alternative<NegAbsSource, (f32 negated_inline:$c), (outs Direct, (bits_of (fneg $c)), 1, 0)>;

//===- Limits ---------------------------------------------------------------------------------===//

// Any other constant is a word that follows the instruction's group. MIR has room for one.
// A register reads as 0, so most sources leave these guards at the first test.
def two_literals : PatFrag<(ops $file, $value, $other_file, $other_value),
                           (and (and (and (setuge $value, 2), (setuge $other_value, 2)),
                                     (and (setne $value, $other_value), (seteq (or $file, $other_file), Direct))),
                                (and (setne (or $value, HalfToOne), One), (setne (or $other_value, HalfToOne), One)))>;

// The constant file has two read ports, each two channels wide.
def two_ports : PatFrag<(ops $file, $value, $other_file, $other_value),
                        (and (setuge $file, Arguments),
                             (and (setuge $other_file, Arguments), (setuge (xor $value, $other_value), 8)))>;

defvar TwoSourcesFit = (not (two_literals $a_file, $a_value, $b_file, $b_value));
defvar ThreeSourcesFit =
    (not (or (or (two_literals $a_file, $a_value, $b_file, $b_value),
                 (two_literals $a_file, $a_value, $c_file, $c_value)),
             (or (two_literals $b_file, $b_value, $c_file, $c_value),
                 (and (two_ports $a_file, $a_value, $b_file, $b_value),
                      (and (two_ports $a_file, $a_value, $c_file, $c_value),
                           (two_ports $b_file, $b_value, $c_file, $c_value))))));
