// Integer arithmetic. The hardware has no narrower registers than 32 bits, so the shared rules promote `i8` and `i16`.

foreach size = Sizes in {
  defvar N = size.Width;
  defvar S = size.S;
  defvar U = size.U;

  defm ADD_S # N    : Exactly<add,   "add",    S>;
  defm SUB_S # N    : Exactly<sub,   "sub",    S>;
  defm MUL_LO_S # N : Exactly<mul,   "mul.lo", S>;
  defm MUL_HI_S # N : Exactly<mulhs, "mul.hi", S>;
  defm MUL_HI_U # N : Exactly<mulhu, "mul.hi", U>;
  defm DIV_S # N    : Exactly<sdiv,  "div",    S>;
  defm DIV_U # N    : Exactly<udiv,  "div",    U>;
  defm REM_S # N    : Exactly<srem,  "rem",    S>;
  defm REM_U # N    : Exactly<urem,  "rem",    U>;
  defm MIN_S # N    : Exactly<smin,  "min",    S>;
  defm MIN_U # N    : Exactly<umin,  "min",    U>;
  defm MAX_S # N    : Exactly<smax,  "max",    S>;
  defm MAX_U # N    : Exactly<umax,  "max",    U>;
  defm ABS_S # N    : Exactly<abs,   "abs",    S, 1>;

  defm MAD_LO_S # N : Selects<"mad.lo.s" # N, S, [S, S, S], (add (mul $a, $b), $c), [(add (Sole<mul> $a, $b), $c)]>;
}

// A comparison can take the `xor` with another, which makes these shorter than the shared rules.
// The sum is less than `$a` exactly if `$b` is negative, unless the addition overflows.
let AddedComplexity = 1 in {
  def : Expand<(saddsat Wide:$a, $b),
               (seq (add $a, $b):$sum, (select (xor (setgt $a, $sum), (is_negative $b)), (xor (sign_mask $sum), (shl 1, (top_bit $sum))), $sum))>;
  def : Expand<(ssubsat Wide:$a, $b),
               (seq (sub $a, $b):$rest, (select (xor (setgt $rest, $a), (is_negative $b)), (xor (sign_mask $rest), (shl 1, (top_bit $rest))), $rest))>;
}

def : Combine<(or (usubsat i64:$a, $b), (usubsat $b, $a)), (select (setugt $a, $b), (sub $a, $b), (sub $b, $a))>;

//===- Products of two words ------------------------------------------------------------------===//

// `fits` says that the constant `$x` is the extension of a word.
multiclass WideProduct<Kind word, Kind long, PatFrag extend, PatFrag fits> {
  def MUL_WIDE_ # NAME : Computes<"mul.wide." # word.Suffix, long, [word, word], (mul (extend $a), (extend $b))>;
  def MAD_WIDE_ # NAME : Computes<"mad.wide." # word.Suffix, long, [word, word, long],
                                  (add (mul (extend $a), (extend $b)), $c)>;

  // Each entry has a product of `$a`, the second factor, and a guard.
  foreach entry = [(ops (mul (extend i32:$a), (extend i32:$b)), (i32 $b), (ops)),
                   (ops (mul (extend i32:$a), imm:$k), (lo32 $k), (fits $k)),
                   (ops (shl (extend i32:$a), imm:$n), (shl 1, (lo32 $n)), (setult $n, 31))] in {
    defvar product = !getdagarg<dag>(entry, 0);
    defvar factor = !getdagarg<dag>(entry, 1);
    let Guard = !getdagarg<dag>(entry, 2), MayTie = true in {
      def : Pat<product,           (!cast<Instruction>("MUL_WIDE_" # NAME) $a, factor)>;
      def : Pat<(add product, $c), (!cast<Instruction>("MAD_WIDE_" # NAME) $a, factor, $c)>;
    }
  }
}

defm U32 : WideProduct<U32, U64, zext64, Of1<(seteq (zext64 (lo32 $x)), $x)>>;
defm S32 : WideProduct<S32, S64, sext64, Of1<(seteq (sext64 (lo32 $x)), $x)>>;

foreach extend = [zext, sext] in
  def : Expand<(i64 (extend SubWord:$x)), (extend (i32 (extend $x)))> { let AddedComplexity = 1; }

//===- Dot products of bytes ------------------------------------------------------------------===//

foreach first = [S32, U32] in
  foreach second = [S32, U32] in {
    defvar name = "DP4A_" # !cast<string>(first) # "_" # !cast<string>(second);
    defvar onto_c = (DotOnto<!eq(first, S32), !eq(second, S32)> $c, $a, $b);
    defvar op = Nvvm<"idp4a." # !substr(first.Suffix, 0, 1) # "." # !substr(second.Suffix, 0, 1),
                     [B32], [B32, B32, B32], onto_c>;
    // The factors commute, so one order of mixed signs is enough.
    defvar idioms = !if(!and(!eq(first, U32), !eq(second, S32)), []<dag>,
                        [onto_c, (add (DotAlone<!eq(first, S32), !eq(second, S32)> $a, $b), $c)]);
    defm name : Selects<"dp4a." # first.Suffix # "." # second.Suffix, B32, [B32, B32, B32], onto_c,
                        [(op $a, $b, $c)] # idioms>;
  }
