// Reading and writing regions of a vector of four components.
//
// Element `n` of a region is component `start + n / width * row_stride + n % width * stride`. A
// component past the end is poison. A constant region only renames registers.

def component : PatFrag<(ops i32:$n, i32:$start, i32:$width, i32:$stride, i32:$row_stride),
  (seq (umax $width, 1):$row, (add $start, (add (mul (udiv $n, $row), $row_stride), (mul (urem $n, $row), $stride))))>;

defvar Shape      = (ops $start, $width, $stride, $row_stride);
defvar FixedShape = (ops $start, imm:$width, imm:$stride, imm:$row_stride);

class Component<int n> { dag Term = !con((component n), !setdagop(Shape, component)); }
class Call<SDPatternOperator op, dag before, dag shape, dag after = (ops)> {
  dag Term = !setdagop(!con(before, shape, after), op);
}

// `read_regionN vector, SHAPE`.
class RegionRead<string name, ValueType part, ValueType whole, int count>
    : IntelOp<name, [part], [whole, i32, i32, i32, i32]> {
  let Operands = !con((ops $v), Shape);
  let Semantics = !dag(build_vector, !foreach(n, !range(count), (extractelt $v, Component<n>.Term)), ?);
}

// `write_regionN old, new, SHAPE, predicate`. If two elements map to one component, the later one wins.
class RegionWrite<string name, ValueType part, ValueType whole, ValueType predicate, int count>
    : IntelOp<name, [whole], [whole, part, i32, i32, i32, i32, predicate]> {
  let Operands = !con((ops $old, $new), Shape, (ops $p));
  let Semantics = !dag(build_vector, !foreach(place, !range(4),
    !foldl((extractelt $old, place), !range(count), kept, n,
           (select (and (extractelt $p, n), (seteq Component<n>.Term, place)), (extractelt $new, n), kept))), ?);
}

// A vector whose value does not matter.
class Poison<string name, ValueType type, ValueType element, int count> : IntelOp<name, [type], []> {
  let Operands = (ops);
  let Semantics = !dag(build_vector, !listsplat((element (shl 1, (element -1))), count), ?);
}

def read_region2  : RegionRead<"read_region2", v2i32, v4i32, 2>;
def read_region4  : RegionRead<"read_region4", v4i32, v4i32, 4>;
def read_flags2   : RegionRead<"read_flags2",  v2i1,  v4i1,  2>;
def write_region2 : RegionWrite<"write_region2", v2i32, v4i32, v2i1, 2>;
def write_region4 : RegionWrite<"write_region4", v4i32, v4i32, v4i1, 4>;
def write_flags2  : RegionWrite<"write_flags2",  v2i1,  v4i1,  v2i1, 2>;
def undef_region2 : Poison<"undef_region2", v2i32, i32, 2>;
def undef_region4 : Poison<"undef_region4", v4i32, i32, 4>;
def undef_flags2  : Poison<"undef_flags2",  v2i1,  i1,  2>;

class Splat<int count> : Of1<!dag(build_vector, ?, !listsplat("x", count))>;

multiclass Regions<RegionRead read, RegionWrite write, Poison undef, int count> {
  defvar splat = Splat<count>;

  def : Combine<Call<read, (ops (Splat<4> $x)), Shape>.Term, (splat $x)>;

  def : Combine<Call<write, (ops $old, $_new), Shape, (ops (splat 0))>.Term, (results $old)>;
  def : Combine<Call<write, (ops $old, (undef)), Shape, (ops $_p)>.Term,     (results $old)>;
  def : Combine<Call<write, (ops $old, Call<read, (ops $old), Shape>.Term), Shape, (ops $_p)>.Term, (results $old)>;

  // Any other region expands to its own semantics. With a constant shape, all the selects in those fold away.
  def : Expand<Call<read, (ops $v), FixedShape>.Term, read.Semantics>;
  def : Expand<Call<write, (ops $old, $new), FixedShape, (ops $p)>.Term, write.Semantics>;
  let Unproved = "its left side is always poison, so any right side will do" in
    def : Expand<(undef), (splat 0)>;
}

defm : Regions<read_region2, write_region2, undef_region2, 2>;
defm : Regions<read_region4, write_region4, undef_region4, 4>;
defm : Regions<read_flags2,  write_flags2,  undef_flags2,  2>;

let Guard = !foldl((i1 1), !range(4), all, n, (and all, (seteq Component<n>.Term, n))) in {
  defvar constant_shape = (ops imm:$start, imm:$width, imm:$stride, imm:$row_stride);
  def : Combine<Call<read_region4, (ops $v), constant_shape>.Term, (results $v)>;
  def : Combine<Call<write_region4, (ops $_old, $new), constant_shape, (ops (Splat<4> 1))>.Term, (results $new)>;
}

// A variable index is lowered to selects.
def pick4 : PatFrag<(ops $n, $a, $b, $c, $d),
                    (select (setult (i32 $n), 2), (select (seteq $n, 0), $a, $b), (select (seteq $n, 2), $c, $d))>;

def : Expand<(extractelt (v4i1 (build_vector $a, $b, $c, $d)), $n), (pick4 $n, $a, $b, $c, $d)>;
def : Expand<(extractelt v4i32:$v, $n),
             (pick4 $n, (extractelt $v, 0), (extractelt $v, 1), (extractelt $v, 2), (extractelt $v, 3))>;
