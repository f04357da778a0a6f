// Names that are keywords, markup or already taken in Rust, DOT or JSON.
include "dagsel.td"

def : Target<"t\"; } /*\n">;
def : Processor<"names", []>;
def "R\n\"" : RegisterClass<[i32]>;
defvar GPR = !cast<RegisterClass>("R\n\"");

defvar Names = ["fn", "Self", "gen", "_", "1st", "a b", "a.b", "a_b", "ALL", "of", "name", "None", "Op", "Option",
                "x\"]; \\N */ }\n<b>&amp;"];

foreach index = !range(Names) in {
  defvar name = Names[index];
  def name : Instruction {
    let OutOperandList = (outs GPR:$dst);
    let InOperandList = !dag(ins, [GPR, OperandWithDefaultOps<i32, (ops 0)>], ["x", "mode " # name]);
  }
  def "op " # name : SDNode<name, SDTFixed<1, [i32, i32]>, [SDNPHasChain]>;
  def "register " # name : Register<i32>;
  def "rule " # name : Pat<(sub i32:$x, index), !dag(!cast<Instruction>(name), [?, 1], ["x", "mode " # name])>;
}
