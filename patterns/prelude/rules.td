// The kinds of rule.

class Rule<dag left, dag right> : Conditional {
  dag Left = left;
  dag Right = right;
  // The rule's predicate: an `i1` term over the left side's constants and facts.
  dag Guard = ?;
  int AddedComplexity = 0;
  // Suppresses the warning if only definition order decides between this rule and another of its rank.
  bit MayTie = false;
  // Why `dagsel prove` cannot prove the rule. The rule is still tested, and is an error if it is refuted.
  string Unproved = ?;
}

// Selects instructions.
class Pat<dag left, dag right> : Rule<left, right>;

// Optimizes the graph, like a case in LLVM's `DAGCombiner`.
class Combine<dag left, dag right> : Rule<left, right>;

// Legalizes a node that no `Pat` matches, by rewriting it into other operations.
class Expand<dag left, dag right> : Rule<left, right>;

// One way to match an operand form. `outputs` is `(outs ...)`, with a term for each field.
class Alternative<ComplexPattern form, dag left, dag outputs> : Rule<left, outputs> {
  ComplexPattern Form = form;
}

// A promise, which `dagsel check` verifies: each operation can be selected at each listed type that
// is valid for it, and so can every input that matches one of the terms.
class Covers<list<SDPatternOperator> operations = [], list<Types> types = [], list<dag> terms = []>
    : Conditional {
  list<SDPatternOperator> Operations = operations;
  list<Types> CoveredTypes = types;
  list<dag> Terms = terms;
  // The types of the operations' addresses. The default is every legal address type.
  list<Types> AddressTypes = [];
}
