// Names that were free in 0.1.0.
class Window<int offset> { int Offset = offset; }
def sub0 : Window<7>;

include "r600/r600.td"

defvar Syntax = 4;
class Memory<int banks> {
  int Banks = banks;
  Window First = sub0;
}
def Scratch : Memory<Syntax>;

class Units { list<string> Uses = ["alu"]; }
def MINE : Instruction {
  list<string> Uses = ["alu"];
  int Constraints = 3;
}
def MIXED : Units, Instruction;
