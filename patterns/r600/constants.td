// A kernel's arguments and a shader's constant buffers. An ALU instruction reads any of their
// words at a known address for free, so loads are cut to words wherever the address is known.

defvar ConstantBuffers = !foreach(bank, !range(16), !cast<Qualifier>("ConstantBuffer" # bank));

def word_at : PatFrag<(ops i32:$address, $offset), (load (add $address, $offset))>;

def two_words  : PatFrag<(ops $a), (build_vector (load $a), (word_at $a, 4))>;
def four_words : PatFrag<(ops $a), (build_vector (load $a), (word_at $a, 4), (word_at $a, 8), (word_at $a, 12))>;

//===- Arguments ------------------------------------------------------------------------------===//

def : Combine<(Pair (argument argument_address:$a)), (two_words $a)>;
def : Combine<(Quad (argument argument_address:$a)), (four_words $a)>;

def : Combine<(f32 (bitconvert (i32 (argument argument_address:$a)))), (argument $a)>;
def : Combine<(i32 (bitconvert (f32 (argument argument_address:$a)))), (argument $a)>;

// The word that holds a byte, shifted down to that byte.
def argument_from : PatFrag<(ops i32:$a),
                            (srl (With<load, [Aligned<4>]> (and $a, -4)), (shl (and $a, 3), 3))>;

def : Combine<(i32 (With<zextloadi8, [Param]> (i32 imm:$a))), (and (argument_from $a), 0xff)>;
def : Combine<(i32 (With<zextloadi16, [Param, Aligned<2>]> (i32 imm:$a))), (and (argument_from $a), 0xffff)>;

//===- Constant buffers -----------------------------------------------------------------------===//

def buffer_row : SDNode<"buffer_row", SDTypeProfile<1, 2, [SDTCisVT<0, v4i32>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>> {
  let Operands = (ops $row, $bank);
  let Semantics = (BufferLoad<v4i32> $bank, (shl $row, 4));
}

def TEX_VTX_CONSTBUF : Instruction {
  let OutOperandList = (outs R600_Reg128:$dst);
  let InOperandList = (ins R600_TReg32_X:$row, i32imm:$bank);
  let Semantics = [(set $dst, (BufferLoad<v4i32> $bank, (shl $row, 4)))];
  let Format = "{row}, 0, {bank}";
}

def : Pat<(buffer_row $row, imm:$bank), (TEX_VTX_CONSTBUF $row, $bank)>;

foreach bank = !range(16) in {
  defvar space = ConstantBuffers[bank];
  def : Expand<(i32 (With<load, [space]> argument_address:$a)), (buffer_word (or $a, !shl(bank, 16)))>;
  def : Expand<(v4i32 (With<load, [space, Aligned<16>]> i32:$a)), (buffer_row (srl $a, 4), bank)>;
  def : Expand<(i32 (With<load, [space, Aligned<4>]> i32:$a)),
               (extractelt (buffer_row (srl $a, 4), bank), (and (srl $a, 2), 3))>;
}

def buffer_load     : PatFrag<(ops i32:$a), (With<load, ConstantBuffers> $a)>;
def buffer_row_load : PatFrag<(ops i32:$a), (With<load, !listconcat(ConstantBuffers, [Aligned<16>])> $a)>;

def : Expand<(v4f32 (buffer_row_load $a)), (bitconvert (v4i32 (load $a)))>;
def : Expand<(Pair (buffer_load $a)), (two_words $a)>;
def : Expand<(Quad (buffer_load argument_address:$a)), (four_words $a)>;
def : Expand<(Quad (buffer_load $a)), (four_words $a)> {
  let AddedComplexity = -1;
}
