// Comparisons. The canonical inequalities are > and >=, with zero as the constant where possible.

def : Combine<(setlt  Wide:$a, $b),  (setgt $b, $a)>;
def : Combine<(setle  Wide:$a, $b),  (setge $b, $a)>;
def : Combine<(setult Wide:$a, $b),  (setugt $b, $a)>;
def : Combine<(setule Wide:$a, $b),  (setuge $b, $a)>;
def : Combine<(setolt Float:$a, $b), (With<setogt, [same_flags]> $b, $a)>;
def : Combine<(setole Float:$a, $b), (With<setoge, [same_flags]> $b, $a)>;

def : Combine<(setgt Wide:$x, -1), (setge $x, 0)>;
def : Combine<(setgt 1, Wide:$x),  (setge 0, $x)>;
def : Combine<(setge -1, Wide:$x), (setgt 0, $x)>;
def : Combine<(setge Wide:$x, 1),  (setgt $x, 0)>;
def : Combine<(setugt Wide:$x, 0), (setne $x, 0)>;
def : Combine<(setugt 1, Wide:$x), (seteq $x, 0)>;
def : Combine<(setuge 0, Wide:$x), (seteq $x, 0)>;
def : Combine<(setuge Wide:$x, 1), (setne $x, 0)>;

//===- Negation -------------------------------------------------------------------------------===//

multiclass Opposites<Types types, SDNode one, SDNode other> {
  def : Combine<(not (Sole<one> types:$a, $b)),   (other $b, $a)>;
  def : Combine<(not (Sole<other> types:$a, $b)), (one $b, $a)>;
}

defm : Opposites<i32, seteq, setne>;
defm : Opposites<i32, setgt, setge>;
defm : Opposites<i32, setugt, setuge>;
defm : Opposites<Float, setoeq, setune>;

//===- Comparisons with a known result --------------------------------------------------------===//

multiclass Order<SDNode greater, SDNode at_least, SDPatternOperator least, SDPatternOperator greatest> {
  def : Combine<(greater i32:$x, $x),  (results 0)>;
  def : Combine<(at_least i32:$x, $x), (results 1)>;

  def : CombineIf<(greater i32:$a, $b),  (results 1), (greater (least $a), (greatest $b))>;
  def : CombineIf<(greater i32:$a, $b),  (results 0), (at_least (least $b), (greatest $a))>;
  def : CombineIf<(at_least i32:$a, $b), (results 1), (at_least (least $a), (greatest $b))>;
  def : CombineIf<(at_least i32:$a, $b), (results 0), (greater (least $b), (greatest $a))>;
}

let AddedComplexity = 2 in {
  defm : Order<setugt, setuge, known_ones, maybe_ones>;
  defm : Order<setgt, setge, signed_min, signed_max>;
}

// Splitting an `i64` comparison leaves these selects. The comparison is false for equal operands anyway.
def : Combine<(select (seteq i32:$a, $b), 0, (setugt:$greater $a, $b)), (results $greater)>;
def : Combine<(select (seteq i32:$a, $b), 0, (setgt:$greater $a, $b)),  (results $greater)>;

//===- Equality -------------------------------------------------------------------------------===//

multiclass Equality<SDNode compare, int if_equal> {
  let AddedComplexity = 4 in {
    def : Combine<(compare i32:$x, $x), (results if_equal)>;
    def : CombineIf<(compare i32:$a, $b), (results !xor(if_equal, 1)),
                    (not (is_disjoint (known_ones $a), (known_zeros $b)))>;
  }

  def : Combine<(compare (Sole<xor> i32:$a, $b), 0), (compare $a, $b)>;
  def : Combine<(compare (Sole<sub> i32:$a, $b), 0), (compare $a, $b)>;

  def : Combine<(compare (Sole<add> i32:$x, imm:$b), imm:$c), (compare $x, (sub $c, $b))>;
  def : Combine<(compare (Sole<xor> i32:$x, imm:$b), imm:$c), (compare $x, (xor $c, $b))>;

  // If only the bit `$c` of `$x` can be set, `$x` is either `$c` or zero, so compare it with zero.
  def : CombineIf<(compare i32:$x, imm:$c), (xor (setne $x, 0), !xor(if_equal, 1)),
                  (and (is_pow2 $c), (seteq (maybe_ones $x), $c))>;
}

defm : Equality<seteq, 1>;
defm : Equality<setne, 0>;

//===- Merging two comparisons ----------------------------------------------------------------===//

class MergeTests<SDNode both, SDNode compare, int constant, SDNode merge>
    : Combine<(both (Sole<compare> i32:$a, constant), (Sole<compare> i32:$b, constant)), (compare (merge $a, $b), constant)>;

def : MergeTests<and, seteq, 0,  or>;
def : MergeTests<or,  setne, 0,  or>;
def : MergeTests<and, seteq, -1, and>;
def : MergeTests<or,  setne, -1, and>;

//===- Comparisons of an extended `i1`, or of a select of constants ---------------------------===//

foreach compare = [seteq, setne, setgt, setge, setugt, setuge] in {
  def : Combine<(compare (select $c, (i32 imm:$a), imm:$b), imm:$k), (select $c, (compare $a, $k), (compare $b, $k))>;
  def : Combine<(compare (i32 (sext i1:$c)), imm:$k), (select $c, (compare -1, $k), (compare 0, $k))>;
  def : Combine<(compare (i32 (zext i1:$c)), imm:$k), (select $c, (compare 1, $k), (compare 0, $k))>;
}
def : Combine<(setgt 0, (i32 (sext i1:$c))), (results $c)>;

//===- Floats ---------------------------------------------------------------------------------===//

def is_number : Of1<(setoeq $x, $x)>;

def : CombineIf<(seto  Float:$x, imm:$c), (setoeq $x, $x), (is_number $c)>;
def : CombineIf<(setuo Float:$x, imm:$c), (setune $x, $x), (is_number $c)>;

// Turns an integer comparison of a float's magnitude bits into a float comparison, which needs no
// mask. The bound is not subnormal, so the result is the same if the hardware flushes subnormals.
def unsigned_bits   : Of1<(i32 (and $x, 0x7fffffff))>;
def size_of         : Of1<(fabs (float_of $x))>;
def is_normal_bound : Of1<(setule (sub $x, 0x800000), 0x7f000000)>;

def : Combine<(setugt (unsigned_bits $x), F32Infinity), (setune (float_of $x), (float_of $x))>;

let Guard = (is_normal_bound $c) in {
  def : Combine<(setugt imm:$c, (unsigned_bits $x)), (setogt (float_of $c), (size_of $x))>;
  def : Combine<(setuge imm:$c, (unsigned_bits $x)), (setoge (float_of $c), (size_of $x))>;
  def : Combine<(seteq (unsigned_bits $x), imm:$c),  (setoeq (size_of $x), (float_of $c))>;
  def : Combine<(setne (unsigned_bits $x), imm:$c),  (setune (size_of $x), (float_of $c))>;

  // As bits, a NaN exceeds any bound, so these need the inverse comparison. Swapping the select's arms is free.
  def : Combine<(select (Sole<setugt> (unsigned_bits $x), imm:$c), Scalar:$t, $f),
                (select (setoge (float_of $c), (size_of $x)), $f, $t)>;
  def : Combine<(select (Sole<setuge> (unsigned_bits $x), imm:$c), Scalar:$t, $f),
                (select (setogt (float_of $c), (size_of $x)), $f, $t)>;
}
