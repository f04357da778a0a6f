// Global stores and private memory count in words. A private address is small, so `Expand` rules
// divide it by four term by term, and neighbouring accesses share the work.

def whole_words : ImmLeaf<i32, (seteq (and $imm, 3), 0)>;
def word_shift  : ImmLeaf<i32, (setult (sub $imm, 2), 30)>;

// A term of an address may be negative.
def words_in : PatFrag<(ops i32:$bytes), (sra $bytes, 2)>;

class WordAddress<dag bytes, dag words> {
  dag Bytes = bytes;
  dag Words = words;
}

defvar ScaledBytes = (shl i32:$index, word_shift:$scale);
defvar ScaledWords = (shl $index, (sub $scale, 2));

// Beside a base, a shift is worth dividing only if it has no other user, or if none of it remains.
defvar Indices = [WordAddress<(Sole<shl> i32:$index, word_shift:$scale), ScaledWords>,
                  WordAddress<(shl i32:$index, 2), (i32 $index)>];

defvar WithoutOffset = !listconcat(
    [WordAddress<(i32 $base), (words_in $base)>, WordAddress<ScaledBytes, ScaledWords>],
    !foreach(index, Indices, WordAddress<(add $base, index.Bytes), (add (words_in $base), index.Words)>));

defvar WordAddresses = !listconcat(
    WithoutOffset,
    !foreach(rest, WithoutOffset,
             WordAddress<(plus rest.Bytes, whole_words:$offset), (add rest.Words, (words_in $offset))>));

def byte_address : PatFrag<(ops i32:$words), (shl $words, 2)>;

// An operation on memory. `types` are those of its results and then of its operands.
class WordAccess<string name, int results, list<ValueType> types, SDNodeProperty access, dag operands, dag meaning>
    : SDNode<name, SDTFixed<results, types>, [SDNPHasChain, access]> {
  let Operands = operands;
  let Semantics = meaning;
}

// Turns aligned stores of either type into `op`, which takes the integer one and a count of words.
multiclass StoreByWords<AddressSpace space, list<WordAddress> addresses, ValueType int_type, ValueType float_type,
                        SDNode op> {
  defvar aligned_store = With<store, [space, Aligned<4>, maybe_volatile]>;
  foreach address = addresses in {
    def : Expand<(aligned_store int_type:$value, address.Bytes), (op $value, address.Words)>;
    let AddedComplexity = 1 in // ahead of the generic rule that stores a float as an integer
      def : Expand<(aligned_store float_type:$value, address.Bytes), (op (bitconvert $value), address.Words)>;
  }
}
