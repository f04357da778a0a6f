// `bfn`: any bitwise function of three inputs in one instruction, given by an 8-bit truth table.

// Each bit of the result is bit a + 2b + 4c of the table.
def table_bit : Of2<(i32 (sext (i1 (trunc (srl (i32 $x), $y)))))>;
def blend     : PatFrag<(ops $mask, $one, $zero), (or (and $mask, $one), (and (not $mask), $zero))>;

class TableRow<int first>
    : PatFrag<(ops $table, $a, $b),
              (blend $b, (blend $a, (table_bit $table, !add(first, 3)), (table_bit $table, !add(first, 2))),
                         (blend $a, (table_bit $table, !add(first, 1)), (table_bit $table, first)))>;

def BFN : UnsignedAlu<"bfn.x{table:hex}", [Dword, Dword, Dword],
                      (blend $c, (TableRow<4> $table, $a, $b), (TableRow<0> $table, $a, $b))> {
  let Requires = [HasTernary];
  let InOperandList = (ins Dword:$a, Dword:$b, Dword:$c, i32imm:$table);
}

// `bfn` has no modifiers, so an input's `not` is folded into the table. Constants are refused: they need a `mov`.
def Input : ComplexPattern<i32, (outs Dword:$value, i1imm:$not), (inverted_if (i32 $value), $not)>;
def : Alternative<Input, (not i32:$x), (outs $x, 1)>;
def : AlternativeIf<Input, (i32 $x), (outs $x, 0), (is_variable $x)>;

// Applying a function to these three constants gives its truth table.
defvar ColumnA = (inverted_if (i32 0xaa), $not_a);
defvar ColumnB = (inverted_if (i32 0xcc), $not_b);
defvar ColumnC = (inverted_if (i32 0xf0), $not_c);
defvar InputA = (Input $a, $not_a);
defvar InputB = (Input $b, $not_b);
defvar InputC = (Input $c, $not_c);

// Every choice of three inputs gives one instruction, so ties between these rules are harmless.
class Function3<dag left, dag table> : Pat<left, (BFN $a, $b, $c, (and (i32 table), 0xff))> {
  let MayTie = true;
}

foreach outer = Gates in
  foreach inner = Gates in {
    def : Function3<(outer (Sole<inner> InputA, InputB), InputC), (outer (inner ColumnA, ColumnB), ColumnC)>;
    def : Function3<(not (Sole<outer> (Sole<inner> InputA, InputB), InputC)),
                    (not (outer (inner ColumnA, ColumnB), ColumnC))>;

    // Three gates, with `$a` used twice: in both operands of the outer gate, or in the innermost and the outermost.
    foreach third = Gates in {
      if !le(inner.Opcode, third.Opcode) then
        def : Function3<(outer (Sole<inner> i32:$a, InputB), (Sole<third> $a, InputC)),
                        (outer (inner 0xaa, ColumnB), (third 0xaa, ColumnC))>;
      def : Function3<(outer (Sole<inner> (Sole<third> i32:$a, InputB), InputC), $a),
                      (outer (inner (third 0xaa, ColumnB), ColumnC), 0xaa)>;
    }
  }

foreach join = [or, xor] in {
  def : Function3<(join (Sole<and> i32:$a, InputB), (Sole<and> (not $a), InputC)), (blend 0xaa, ColumnB, ColumnC)>;

  // The majority function.
  foreach either = [or, xor] in
    def : Function3<(join (Sole<and> i32:$a, $b), (Sole<and> (either $a, $b), InputC)),
                    (join (and 0xaa, 0xcc), (and (either 0xaa, 0xcc), ColumnC))>;
}
