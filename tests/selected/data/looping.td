include "dagsel.td"

def Looping : Target<"looping">;
def : Processor<"looping", []>;
def GPR : RegisterClass<[i32]>;

def Double : Combine<(add i32:$x, $x), (shl $x, 1)>;
def Undo   : Combine<(shl i32:$x, 1), (add $x, $x)>;
