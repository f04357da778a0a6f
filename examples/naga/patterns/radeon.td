// The shipped R600 target, with the operations of WGSL.
include "r600/r600.td"
include "wgsl.td"

def : Pat<(first_trailing_bit $x), (FFBL_INT $x)>;

// The hardware reads five bits of each, and ends a field at the top of the word as WGSL does.
let Guard = (and (known_at_most $offset, 31), (known_at_most $count, 31)) in {
  def : Pat<(extract_unsigned $x, $offset, $count), (BFE_UINT_eg $x, $offset, $count)>;
  def : Pat<(extract_signed   $x, $offset, $count), (BFE_INT_eg  $x, $offset, $count)>;
}
