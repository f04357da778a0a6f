// Floating-point operations in terms of simpler ones.

def : Expand<(fsub Float:$x, $y),        (With<fadd, [same_flags]> $x, (fneg $y))>;
def : Expand<(fmuladd Float:$x, $y, $z), (fadd (fmul $x, $y), $z)>;
def : Expand<(fcanonicalize Float:$x),   (select (setoeq $x, $x), $x, "nan")>;

//===- Signs ----------------------------------------------------------------------------------===//

def : Expand<(fneg f32:$x),           (float_of (xor (bits_of $x), F32Sign))>;
def : Expand<(fabs f32:$x),           (float_of (magnitude_of $x))>;
def : Expand<(fcopysign f32:$x, $y),  (float_of (or (magnitude_of $x), (and (bits_of $y), F32Sign)))>;
def : Expand<(select $c, f32:$x, $y), (float_of (select $c, (bits_of $x), (bits_of $y)))>;

//===- Minimum and maximum --------------------------------------------------------------------===//

// Equal operands differ at most in the sign of a zero. `merge` combines their bits to pick that sign.
multiclass Extremum<SDNode of_numbers, SDNode of_all, dag first_wins, SDNode merge> {
  defvar ordered = (select (setoeq $x, $y), (float_of (merge (bits_of $x), (bits_of $y))),
                           (select first_wins, $x, $y));
  def : Expand<(of_numbers f32:$x, $y), (select (setoeq $y, $y), ordered, $x)>;
  def : Expand<(of_all f32:$x, $y),     (select (seto $x, $y), ordered, "nan")>;
}

defm : Extremum<fminnum, fminimum, (setogt $y, $x), or>;
defm : Extremum<fmaxnum, fmaximum, (setogt $x, $y), and>;

//===- Rounding -------------------------------------------------------------------------------===//

def : Expand<(fceil Float:$x),  (fneg (ffloor (fneg $x)))>;
def : Expand<(ftrunc Float:$x), (fcopysign (ffloor (fabs $x)), $x)>;
let Unproved = FloatsBeyondSolvers in
  def : Expand<(ffloor Float:$x), (select (setogt (froundeven:$near $x), $x), (fadd $near, "-1.0"), $near)>;

// Adds the float just below 0.5, because adding 0.5 itself would round that float up to 1.
def : Expand<(fround f32:$x), (ftrunc (fadd $x, (fcopysign "0x3effffff", $x)))>;

// From 2^23 on, every float is an integer.
def : Expand<(froundeven f32:$x),
             (select (setogt "8388608.0", (fabs $x)),
                     (fcopysign (fadd (fadd (fabs $x), "8388608.0"), "-8388608.0"), $x), $x)>;

//===- Scaling --------------------------------------------------------------------------------===//

def normal_exponent : Of1<(smin (smax $x, -126), 127)>;

// Scales in three steps, the largest last. If an earlier step has to round, the last one gives zero anyway.
let Unproved = FloatsBeyondSolvers in
  def : Expand<(fldexp f32:$x, $n),
               (seq (sub $n, (normal_exponent $n)):$rest,
                    (sub $rest, (normal_exponent $rest)):$first,
                    (fmul (fmul (fmul $x, (power_of_two (normal_exponent $first))), (power_of_two (normal_exponent $rest))),
                          (power_of_two (normal_exponent $n))))>;

//===- Approximations, where the node permits them --------------------------------------------===//

def rough_fdiv : Rough<fdiv, (ops $x, $y)>;

// These do not copy the root's flags: an intermediate may be infinite even if the root has `ninf`.
def rough_exp2 : Of1<(With<fexp2, [relaxed]> $x)>;
def rough_log2 : Of1<(With<flog2, [relaxed]> $x)>;

let MayTie = true in {
  foreach permission = [[afn], [relaxed, arcp]] in
    def : Expand<(With<fdiv, permission> f32:$x, $y), (fmul $x, (reciprocal $y))>;

  // Scales an extreme divisor first: the reciprocal of a denormal overflows, and that of a huge number loses precision.
  let Unproved = BoundedByTests in
    def : Expand<(rough_divide f32:$x, $y),
                 (seq (select (setogt (fabs $y), "0x6f800000"), "0x2f800000", // if above 2^96, scale by 2^-32
                              (select (setogt "0x00800000", (fabs $y)), "4294967296.0", "1.0")):$scale,
                      (fmul (fmul $x, (reciprocal (fmul $y, $scale))), $scale))>;
}

def : Expand<(With<fsqrt, [afn]> f32:$x),  (With<fsqrt, [relaxed]> $x)>;

let Unproved = BoundedByTests in {
  def : Expand<(Rough<fexp,   (ops $x)> f32:$x), (rough_exp2 (fmul $x, "1.44269504"))>;
  def : Expand<(Rough<fexp10, (ops $x)> f32:$x), (rough_exp2 (fmul $x, "3.32192809"))>;
  def : Expand<(Rough<flog,   (ops $x)> f32:$x), (fmul (rough_log2 $x), "0.693147181")>;
  def : Expand<(Rough<flog10, (ops $x)> f32:$x), (fmul (rough_log2 $x), "0.301029996")>;
}

def : Expand<(With<frem, [afn]> f32:$x, $y), (fsub $x, (fmul (ftrunc (With<fdiv, [afn]> $x, $y)), $y))>;
