// This file makes sense only as a part of ../chip.td.
def Sum : Pat<(add AnyInt:$left, $right), (ADD $left, $right)>;
/* 𝑎·𝑏 + 𝑐 */ def Fuse : Pat<(add (mul i32:$a, $b), $c), (MAD $a, $b, $c)>;
