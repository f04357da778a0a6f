// Block messages, which access consecutive dwords from one address: one dword for each lane.
//
// They ignore the execution mask and read only the first lane's address. So, as in OpenCL, all
// lanes must be active and give the same address, which must be a multiple of 16.

def own_dword : Of1<(add (i64 $x), (zext64 (shl (lane_id), 2)))>;

class BlockRead<string name> : IntelOp<name, [i32], [i64], SDNPReads> {
  let Operands = (ops $address);
  let Semantics = (With<load, [Global, Aligned<4>]> (own_dword $address));
}

def block_read : BlockRead<"block_read">;
def block_write : IntelOp<"block_write", [], [i64, i32], SDNPWrites> {
  let Symbol = "_Z27intel_sub_group_block_writePU3AS1jj";
  let Operands = (ops $address, $data);
  let Semantics = (With<store, [Global]> $data, (own_dword $address));
}

multiclass BlockMessages<string read, string write> {
  def _BLOCK_READ : Instruction {
    let OutOperandList = (outs Dword:$dst);
    let InOperandList = (ins Qword:$address);
    let Pattern = [(set $dst, (block_read $address))];
    let Format = read;
  }
  def _BLOCK_WRITE : Instruction {
    let InOperandList = (ins Qword:$address, Dword:$data);
    let Pattern = [(block_write $address, $data)];
    let Format = write;
  }
}

let Requires = [Gen8], Unless = [HasLsc] in
  defm HDC : BlockMessages<"svm_block_ld ({quads}) {address:first uq}(0,0)<0;1,0> {dst:all ud}.0",
                           "svm_block_st ({quads}) {address:first uq}(0,0)<0;1,0> {data:all ud}.0">;
let Requires = [HasLsc] in
  defm LSC : BlockMessages<"lsc_load.ugm {exec scalar} {dst:all ud}:d32x{lanes}t flat[{address:first uq}]:a64",
                           "lsc_store.ugm {exec scalar} flat[{address:first uq}]:a64 {data:all ud}:d32x{lanes}t">;

// OpenCL's block read needs only dword alignment. vISA text can express that only for LSC messages.
def dword_block_read : BlockRead<"dword_block_read"> { let Symbol = "_Z26intel_sub_group_block_readPU3AS1Kj"; }

def : Pat<(dword_block_read $address), (LSC_BLOCK_READ $address)>;
def : Expand<(dword_block_read $address), dword_block_read.Semantics>;
