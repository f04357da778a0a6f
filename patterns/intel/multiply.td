// Multiplication of dwords. The multiplier is 32x16 bits, and most generations need two steps for 32x32.

// The 16-bit source, which is the second.
def Factor : Region<DwordOrConstant>;
defm : ZeroExtended<Factor>;
defm : SignExtended<Factor>;
def : RegionIf<Factor, (i32 short_imm:$c), (outs $c, 16, 0, (is_negative $c))>;
let AddedComplexity = -1 in {
  def : RegionIf<Factor, (i32 $x), (outs $x, 16, 0, 0), (known_at_most $x, 0xffff)>;
  def : RegionIf<Factor, (i32 $x), (outs $x, 16, 0, 1), (setugt (sign_bits $x), 16)> { let MayTie = true; }
}

def MUL_W : SignedAlu<"mul", [Int, Factor], (mul $a, $b)>;

def MAD_W : SignedAlu<"mad", [Int, Factor, IntOrShort], (add (mul $a, $b), $c)> {
  let Requires = [HasIntegerMad];
  let Guard = NoBytes;
}

def MUL_D : SignedAlu<"mul", [Int, IntOrImm], (mul $a, $b)> {
  let Requires = [HasFullProduct];
  let Cost = 2;
}

// 32x32 multiplication in three steps. `mul` leaves the product with the low word in the
// accumulator, `mach` adds the product with the high word, and a `mov` reads the result. The
// accumulator has eight lanes. In vISA this is one `mul`, which the finalizer expands.
def MUL_MACH : SignedAlu<"mul", [Dword, PlainOrImm], (mul $a, $b)> {
  let Unless = [HasFullProduct];
  let Cost = 3;
}

def : Binary<mul, i32, MUL_W>;
def : Binary<mul, i32, MUL_D>;
def : Binary<mul, i32, MUL_MACH>;
def : PatIf<(add (Sole<mul> i32:$a, $b), $c), (MAD_W $a, $b, $c), (not (and (is_byte $a), (is_byte $b)))>;

// The low word of a product needs only the low words of its factors.
def low_word : PatFrag<(ops $x), (Factor $x, 16, 0, 0)>;
def : Pat<(mul Narrow:$a, $b),     (MUL_W (Int $a, 16, 0, 0, 0, 0), (low_word $b))>;
def : Pat<(mul Narrow:$a, imm:$c), (MUL_W (Int $a, 16, 0, 0, 0, 0), (low_word (zext32 $c)))>;

defm MULH_D  : Direct<mulhs, "mulh", "d",  [Dword, PlainOrImm]>;
defm MULH_UD : Direct<mulhu, "mulh", "ud", [Dword, PlainOrImm]>;
