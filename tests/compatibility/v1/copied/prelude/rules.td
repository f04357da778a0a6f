// The kinds of rule.

class Rule<dag left, dag right> : Conditional {
  dag Left = left;
  dag Right = right;
  // An `i1` term over the left side's constants and facts.
  dag Guard = ?;
  int AddedComplexity = 0;
  // Whether order alone may decide between this rule and another of its rank.
  bit MayTie = false;
}

// Selects instructions.
class Pat<dag left, dag right> : Rule<left, right>;

// Improves the graph.
class Combine<dag left, dag right> : Rule<left, right>;

// Stands in for a node that no `Pat` selects.
class Expand<dag left, dag right> : Rule<left, right>;

// One way to match an operand form. `outputs` is `(outs ...)`, with a term for each field.
class Alternative<ComplexPattern form, dag left, dag outputs> : Rule<left, outputs> {
  ComplexPattern Form = form;
}

// A promise that each operation can be selected at each of the types that it can have, and that
// all inputs which match one of the terms can be.
class Covers<list<SDPatternOperator> operations = [], list<Types> types = [], list<dag> terms = []>
    : Conditional {
  list<SDPatternOperator> Operations = operations;
  list<Types> CoveredTypes = types;
  list<dag> Terms = terms;
  // The types of the operations' addresses. By default, each that a register holds.
  list<Types> AddressTypes = [];
}
