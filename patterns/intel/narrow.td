// Bytes and words, which occupy the low bits of a dword. Most arithmetic on them is promoted to dwords.

def : Pat<(Narrow (trunc i32:$x)), (results $x)>;
def : Pat<(i8 (trunc i16:$x)),     (results $x)>;
def : Pat<(any32 Narrow:$x),       (results $x)>;

// Rewrites an extension of a truncated dword as dword operations, so that the rules for dwords can match it.
def : Combine<(any32  (Narrow (trunc i32:$x))),    (results $x)>;
def : Combine<(zext32 (Narrow (trunc:$t i32:$x))), (and $x, (value_mask $t))>;
def : Combine<(sext32 (Narrow (trunc:$t i32:$x))), (sra (shl $x, (spare_bits $t)), (spare_bits $t))>;

def : Combine<(i8 (trunc (i16 (trunc i32:$x)))), (trunc $x)>;
def : Combine<(half_bits (bitconvert i16:$x)),   (results $x)>;

// Removes operations that only change bits which the truncation drops.
def : CombineIf<(Narrow (trunc:$t (and i32:$x, imm:$m))), (trunc $x), (is_subset (value_mask $t), $m)>;
def : CombineIf<(Narrow (trunc:$t (sra (shl i32:$x, imm:$n), $n))), (trunc $x), (setule $n, (spare_bits $t))>;

// A source cannot both extend and negate, so these drop an extension that the truncation makes unnecessary.
foreach extend = [zext32, sext32] in
  def : CombineIf<(Narrow (trunc:$t (Sole<sub> $a, (extend Narrow:$b)))), (trunc (sub $a, (any32 $b))),
                  (setule (i32 (bit_width $t)), (bit_width $b))>;

//===- Saturation: `.sat` with a byte or word destination -------------------------------------===//

def sext_word : Of1<(sext64 (i32 $x))>;

// `name` is the vISA type, whose range is `least` to `most`.
multiclass Saturating<ValueType type, string name, int least, int most, SDNode add_sat, SDNode sub_sat> {
  defvar signed = !lt(least, 0);
  defvar clamped = Of1<(type (trunc (smax (smin $x, most), least)))>;
  defvar read = PatFrag<(ops $x), (Signed $x, (bit_width $x), 0, signed)>;
  defvar read_last = PatFrag<(ops $x), (SignedOrImm $x, (bit_width $x), 0, signed)>;
  defvar extend = !if(signed, sext32, zext32);

  def MOV_SAT_ # NAME : Alu<"mov.sat", [name, "d"], Dword, [Signed], (clamped (i32 $a))>;
  def MOV_USAT_ # NAME : Alu<"mov.sat", [name, "ud"], Dword, [Unsigned], (type (trunc (umin (i32 $a), most)))>;
  def ADD_SAT_ # NAME : Alu<"add.sat", [name, "d"], Dword, [Signed, SignedOrImm],
                            (clamped (add (sext_word $a), (sext_word $b)))>;
  defvar move = !cast<Instruction>("MOV_SAT_" # NAME);
  defvar sum = !cast<Instruction>("ADD_SAT_" # NAME);

  def : Pat<(type (trunc (smax (smin i32:$a, most), least))), (move $a)>;
  def : Pat<(type (trunc (smin (smax i32:$a, least), most))), (move $a)>;
  def : Pat<(type (trunc (umin i32:$a, most))), (!cast<Instruction>("MOV_USAT_" # NAME) $a)>;
  if !not(signed) then
    def : Pat<(type (trunc (umin (smax i32:$a, 0), most))), (move $a)>;

  def : Pat<(add_sat type:$a, $b),     (sum (read $a), (read_last $b))>;
  def : Pat<(add_sat type:$a, imm:$c), (sum (read $a), (extend $c))>;
  def : Pat<(sub_sat type:$a, $b),     (sum (read $a), (MUL_W (Int $b, (bit_width $b), 0, signed, 0, 0), (i32 -1)))>;
  def : Pat<(sub_sat type:$a, imm:$c), (sum (read $a), (ineg (extend $c)))>;
}

defm B  : Saturating<i8,  "b",  -128,    0x7f,   saddsat, ssubsat>;
defm UB : Saturating<i8,  "ub", 0,       0xff,   uaddsat, usubsat>;
defm W  : Saturating<i16, "w",  -32768,  0x7fff, saddsat, ssubsat>;
defm UW : Saturating<i16, "uw", 0,       0xffff, uaddsat, usubsat>;

//===- Packing: a destination with a stride ---------------------------------------------------===//

// A field of `$value`, moved to bit `place` of a dword that is otherwise zero.
multiclass PartForm<ValueType type, int size, int place> {
  def NAME : ComplexPattern<i32, (outs Dword:$value, i8imm:$bits, i8imm:$at, i1imm:$signed),
                            (shl (region_of $value, $bits, $at, $signed), place)> {
    let Listing = RegionText;
  }
  defvar form = !cast<ComplexPattern>(NAME);
  defvar mask = !sub(!shl(1, size), 1);
  defvar placed = Of1<!if(!eq(place, 0), (i32 $x), (shl (i32 $x), place))>;

  def : Alternative<form, (placed (zext32 type:$x)), (outs $x, size, 0, 0)> { let MayTie = true; }
  def : Alternative<form, (placed (and $x, mask)),   (outs $x, size, 0, 0)>;
  if !ne(place, 0) then {
    def : Alternative<form, (and i32:$x, !shl(mask, place)), (outs $x, size, place, 0)>;
    def : AlternativeIf<form, (placed $x), (outs $x, size, 0, 0), (is_subset (placed (maybe_ones $x)), (placed mask))>;
  }
  def : AlternativeIf<form, (i32 $x), (outs $x, size, place, 0), (is_subset (maybe_ones $x), (placed mask))>;
}

multiclass Pack<ValueType type, int size, string name> {
  defvar places = !range(!div(32, size));
  defvar names = Sources<!size(places)>.Names;
  foreach n = places in
    defm _PART # n : PartForm<type, size, !mul(n, size)>;

  defvar joined = !if(!eq(size, 8), (or (or (or $a, $b), $c), $d), (or $a, $b));
  def NAME : Alu<"mov", [name], Dword, !foreach(n, places, !cast<DAGOperand>(NAME # "_PART" # n)), (i32 joined)> {
    let Format = !interleave(!foreach(n, places, "mov {exec} {dst:" # name # "." # n # "} {" # names[n] # ":ud}"), "; ");
    let Cost = !size(places);
  }
  def : Pat<(i32 joined), !dag(!cast<Instruction>(NAME), ?, Sources<!size(places)>.Names)> { let AddedComplexity = 4; }
}

defm PACK_B : Pack<i8,  8,  "ub">;
defm PACK_W : Pack<i16, 16, "uw">;
