// 8-bit and 16-bit accesses, for memory with 32-bit addresses that can only be accessed in whole
// words. The padding in an object's last word must be readable.
#ifndef GENERIC_SUBWORD_TD
#define GENERIC_SUBWORD_TD

include "generic/generic.td"

def word_address : Of1<(and $x, -4)>;
def bit_in_word  : Of1<(shl (and $x, 3), 3)>;
def load_word    : Of1<(i32 (With<load, [Aligned<4>]> $x))>;

multiclass WithinWord<SDNode zextload, SDNode truncstore, int bytes> {
  defvar mask = !sub(!shl(1, !mul(bytes, 8)), 1);

  def : Expand<(i32 (With<zextload, [Aligned<bytes>, maybe_volatile]> i32:$p)),
               (and (srl (load_word (word_address $p)), (bit_in_word $p)), mask)>;

  // In private memory no other work-item can race with this load and store. `freeze` keeps poison from the other bytes.
  def : Expand<(With<truncstore, [Private, Aligned<bytes>, maybe_volatile]> i32:$x, i32:$p),
               (seq (shl mask, (bit_in_word $p)):$field,
                    (With<store, [Aligned<4>]> (or (and (shl (freeze $x), (bit_in_word $p)), $field),
                                                   (and (load_word (word_address $p)), (not $field))),
                                               (word_address $p)))>;
}

defm : WithinWord<zextloadi8,  truncstorei8,  1>;
defm : WithinWord<zextloadi16, truncstorei16, 2>;

#endif
