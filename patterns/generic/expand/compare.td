// Every comparison in terms of ==, !=, > and >=. Of those four, only != is true for a NaN.

def Ordered      : TypeSet<[i1, i8, i16, i32, i64]>;
def OrderedFloat : TypeSet<!listconcat([f16], Float.Members)>;
def Comparable   : TypeSet<!listconcat(Ordered.Members, OrderedFloat.Members)>;

def : Expand<(setlt  Ordered:$a, $b),      (setgt $b, $a)>;
def : Expand<(setle  Ordered:$a, $b),      (setge $b, $a)>;
def : Expand<(setult Comparable:$a, $b),   (setugt $b, $a)>;
def : Expand<(setule Comparable:$a, $b),   (setuge $b, $a)>;
def : Expand<(setolt OrderedFloat:$a, $b), (setogt $b, $a)>;
def : Expand<(setole OrderedFloat:$a, $b), (setoge $b, $a)>;

def : Expand<(setugt Float:$a, $b), (not (setoge $b, $a))>;
def : Expand<(setuge Float:$a, $b), (not (setogt $b, $a))>;
def : Expand<(setone Float:$a, $b), (or (setogt $a, $b), (setogt $b, $a))>;
def : Expand<(setueq Float:$a, $b), (not (setone $a, $b))>;
def : Expand<(seto   Float:$a, $b), (and (setoeq $a, $a), (setoeq $b, $b))>;
def : Expand<(setuo  Float:$a, $b), (or (setune $a, $a), (setune $b, $b))>;

def : Expand<(setone Float:$a, "0.0"), (setogt (fabs $a), "0.0")>;

//===- Classes of floats ----------------------------------------------------------------------===//

// As in `llvm.is.fpclass`, the mask has two bits for NaNs, then eight for the classes from -inf to +inf.
class TestClass<ValueType type, dag pattern, int sign, int infinity, int least_normal>
    : Expand<(is_fpclass type:$x, $mask),
             (seq (and pattern, !sub(sign, 1)):$size,
                  (add (add (umin $size, 1), (zext (setuge $size, least_normal))),
                       (zext (setuge $size, infinity))):$steps,
                  (select (setugt $size, infinity),
                          (zext (setuge $size, !add(infinity, !srl(least_normal, 1)))),
                          (select (seteq $size, pattern), (add 6, $steps), (sub 5, $steps))):$class,
                  (trunc (srl $mask, $class)))>;

def : TestClass<f16, (zext32 (half_bits $x)), 0x8000, 0x7c00, 0x400>;
def : TestClass<f32, (bits_of $x), F32Sign, F32Infinity, 0x800000>;

// The common masks each describe one range of magnitudes, which one comparison can test.
multiclass TestRange<int mask, int least, int greatest> {
  defvar is_inside = (setuge !sub(greatest, least), (sub (magnitude_of $x), least));
  def : Expand<(is_fpclass f32:$x, mask), is_inside>;
  def : Expand<(is_fpclass f32:$x, !xor(mask, 0x3ff)), (not is_inside)>;
}

defm : TestRange<0x060, 0,          0>;          // zero
defm : TestRange<0x090, 1,          0x007fffff>; // subnormal
defm : TestRange<0x0f0, 0,          0x007fffff>; // zero or subnormal
defm : TestRange<0x108, 0x00800000, 0x7f7fffff>; // normal
defm : TestRange<0x1f8, 0,          0x7f7fffff>; // finite
defm : TestRange<0x204, 0x7f800000, 0x7f800000>; // infinite
defm : TestRange<0x3fc, 0,          0x7f800000>; // not a NaN
