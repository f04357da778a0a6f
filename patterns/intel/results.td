// Destination modifiers: saturation, condition modifiers and predication.

//===- Saturation -----------------------------------------------------------------------------===//

// `.sat` keeps a float within [0, 1]. A NaN becomes 0.
def Saturate     : OperandWithDefaultOps<i1, (ops 0)>;
def saturated_if : PatFrag<(ops i1:$sat, f32:$x), (select $sat, (fminnum (fmaxnum $x, "0.0"), "1.0"), $x)>;

// Clamping with `fminnum` first would turn a NaN into 1, so that order needs `nnan`.
def saturated : PatFrags<(ops $x), [(fminnum (fmaxnum $x, "0.0"), "1.0"),
                                    (fmaxnum (With<fminnum, [nnan]> $x, "1.0"), "0.0")]>;

class FloatAlu<string head, list<DAGOperand> sources, dag meaning>
    : Alu<head # "{sat?.sat}", ["f"], Dword, sources, (saturated_if $sat, meaning), (ins Saturate:$sat)>;

// A rule, and a second one that also folds saturation of its result.
multiclass FloatPat<dag left, dag right> {
  def : Pat<(f32 left), right>;
  def : Pat<(saturated (f32 left)), !con(right, !setdagop((ops 1:$sat), !getdagop(right)))>;
}

// An instruction whose semantics is `meaning`, and the rules that select it.
multiclass FloatOp<string head, list<DAGOperand> sources, dag meaning, list<dag> lefts = [meaning]> {
  def NAME : FloatAlu<head, sources, meaning>;
  foreach left = lefts in
    defm : FloatPat<left, !dag(!cast<Instruction>(NAME), ?, SourcesOf<sources>.Names)>;
}

//===- Condition modifiers --------------------------------------------------------------------===//

// A comparison with zero, in the canonical form of the shared rules.
class Condition<string name, dag test> : Of1<test> {
  string Name = name;
}

defvar ZeroTests  = [Condition<"eq", (seteq $x, 0)>, Condition<"ne", (setne $x, 0)>];
defvar SignTests  = [Condition<"gt", (setgt $x, 0)>, Condition<"ge", (setge $x, 0)>,
                     Condition<"lt", (setgt 0, $x)>, Condition<"le", (setge 0, $x)>];
defvar FloatTests = [Condition<"eq", (setoeq $x, "0.0")>, Condition<"ne", (setune $x, "0.0")>,
                     Condition<"gt", (setogt $x, "0.0")>, Condition<"ge", (setoge $x, "0.0")>,
                     Condition<"lt", (setogt "0.0", $x)>, Condition<"le", (setoge "0.0", $x)>];

// `op` with a condition modifier: it sets a flag and discards its result, which is never saturated.
// vISA cannot express that, so the format has `op` and a `cmp`, which the finalizer fuses.
multiclass Tested<SDNode op, string head, ValueType value, string type, list<DAGOperand> sources,
                  list<Condition> conditions> {
  foreach test = conditions in {
    def _ # !toupper(test.Name) : Alu<head, [type], Flags, sources, (test (op (value $a), $b))> {
      let Format = !subst("{dst:", "{tmp:", AluFormat<head, [type], 2>.Text)
                 # "; cmp." # test.Name # " {exec} {dst} {tmp:" # type # "} 0x0:" # type;
    }
    def : Pat<(test (Sole<op> value:$a, $b)), (!cast<Instruction>(NAME # "_" # !toupper(test.Name)) $a, $b)>;
  }
}

//===- Predication ----------------------------------------------------------------------------===//

// Lanes in which `$p` is false keep `$old`. A register allocator can coalesce the move of `$old`.
class Predicated<string head, ValueType value, string type, list<DAGOperand> sources, dag meaning>
    : Alu<head, [type], Dword, sources, (select $p, meaning, (value $old)), (ins Predicate:$p, Dword:$old)> {
  let Format = "mov {exec} {dst:ud} {old:ud}; ({p}) " # AluFormat<head, [type], !size(sources)>.Text;
}

// A predicated update of `$a`, with the select outside or inside `op`. `identity` is the identity of `op`.
multiclass Update<SDNode op, string head, ValueType value, string type, list<DAGOperand> sources, dag identity> {
  def _IF : Predicated<head, value, type, sources, (op (value $a), $b)>;
  defvar update = !cast<Instruction>(NAME # "_IF");
  defvar inverse = (update $a, $b, (Predicate $p, (not $inverted)), $a);

  let MayTie = true in {
    def : Pat<(select $p, (Sole<op> value:$a, $b), $a), (update $a, $b, $p, $a)>;
    def : Pat<(select (Predicate $p, $inverted), $a, (Sole<op> value:$a, $b)), inverse>;

    let Unproved = !if(!eq(value, f32), FloatsBeyondSolvers, ?) in {
      def : Pat<(op value:$a, (Sole<select> $p, $b, identity)), (update $a, $b, $p, $a)>;
      def : Pat<(op value:$a, (Sole<select> (Predicate $p, $inverted), identity, $b)), inverse>;
    }
  }
}
