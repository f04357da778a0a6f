// Fragments and combines for instructions that work on the bytes of a word.
#ifndef GENERIC_BYTES_TD
#define GENERIC_BYTES_TD

include "generic/common.td"

// Byte `index` of `$x`, extended, in the form that the combines give it.
class ByteOf<bit signed, int index>
    : Of1<!if(signed, !if(!eq(index, 3), (sra (i32 $x), 24), (sra (shl (i32 $x), !sub(24, !mul(8, index))), 24)),
              !cond(!eq(index, 0): (and (i32 $x), 0xff), !eq(index, 3): (srl (i32 $x), 24),
                    true: (and (srl (i32 $x), !mul(8, index)), 0xff)))>;

class ByteProduct<bit signed, int index, bit second_signed = signed>
    : Of2<(mul (ByteOf<signed, index> $x), (ByteOf<second_signed, index> $y))>;

// `$a`, plus the dot product of the bytes of `$b` and `$c`.
class DotOnto<bit signed, bit second_signed = signed>
    : PatFrag<(ops $a, $b, $c),
              !foldl((i32 $a), !range(4), sum, n, (add sum, (ByteProduct<signed, n, second_signed> $b, $c)))>;

// The dot product alone.
class DotAlone<bit signed, bit second_signed = signed>
    : PatFrag<(ops $b, $c), !foldl((ByteProduct<signed, 0, second_signed> $b, $c), !range(1, 4), sum, n,
                                   (add sum, (ByteProduct<signed, n, second_signed> $b, $c)))>;

// Sorts the products of a sum by their bytes, so that a dot product in any order has one of those shapes.
foreach signs = [[true, true], [true, false], [false, false]] in
  foreach late = 1...3 in
    foreach early = !range(late) in {
      defvar first  = (ByteProduct<signs[0], early, signs[1]> $b, $c);
      defvar second = (ByteProduct<signs[0], late, signs[1]> $b, $c);
      def : Combine<(add (Sole<add> i32:$a, second), first), (add (add $a, first), second)> {
        let MayTie = true;
      }
    }

#endif
