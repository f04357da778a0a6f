// The toy, with two wrong rules and a dead one.
include "../../../examples/toy.td"

def WrongPat : Pat<(smin i32:$a, $b), (AND_rr $a, $b)>;
def WrongCombine : Combine<(udiv i32:$x, 4), (srl $x, 3)>;
def Dead : Pat<(add i32:$a, $b), (ADD_rr $b, $a)> { let AddedComplexity = -1; }
