// The thread's payload: its ids, the sizes of the grid, the kernel's arguments and the addresses of globals.

foreach dimension = 0...2 in {
  foreach op = [group_id, local_size, enqueued_local_size, global_size, num_groups, global_offset] in
    def : Pat<(i32 (op dimension)), (results LaunchRegister<op, dimension>.Named)>;
  def : PatIf<(i32 (local_id:$id dimension)),
              (MOV (IntOrImm LaunchRegister<local_id, dimension>.Named, 16, 0, 0, 0, 0)), (known_at_most $id, 0xffff)>;
}
def : Pat<(work_dim), (results WORK_DIM)>;

class Argument<int bytes> : PatFrag<(ops $address), (With<load, [Param, Aligned<bytes>]> $address)>;

def ARGUMENT   : View<(outs Dword:$dst), (ins i32imm:$address), (i32 (Argument<4> $address)), "{address}">;
def ARGUMENT_Q : View<(outs Qword:$dst), (ins i32imm:$address), (i64 (Argument<8> $address)), "{address}">;

def : Pat<(Word32 (Argument<4> (i32 imm:$address))), (ARGUMENT $address)>;
def : Pat<(Word64 (Argument<8> (i32 imm:$address))), (ARGUMENT_Q $address)>;

// An argument at a variable offset is read through the address register, which has 16 lanes.
def ARGUMENT_INDIRECT : Alu<"mov", ["ud"], Dword, [Dword], (i32 (Argument<4> (i32 $a)))> {
  let Format = "addr_add {exec 16} {address} &{arguments} {a:uw} + mov {exec} {dst:ud} {indirect:ud}";
  let Cost = 2;
}
def : Pat<(Word32 (Argument<4> i32:$address)), (ARGUMENT_INDIRECT $address)>;

def : Expand<(Pair (Argument<4> i32:$address)), (build_vector (Argument<4> $address), (Argument<4> (add $address, 4)))>;

// A byte or word argument is extracted from the dword that contains it.
def argument_from : PatFrag<(ops i32:$address), (srl (Argument<4> (and $address, -4)), (shl (and $address, 3), 3))>;

def : Combine<(i8  (Argument<1> i32:$address)), (trunc (i32 (argument_from $address)))>;
def : Combine<(i16 (Argument<2> i32:$address)), (trunc (i32 (argument_from $address)))>;

def ADDRESS   : View<(outs Dword:$dst), (ins i32imm:$variable), (i32 $variable), "{variable}">;
def ADDRESS_Q : View<(outs Qword:$dst), (ins i64imm:$variable), (i64 $variable), "{variable}">;

def : Pat<(i32 global_address:$variable), (ADDRESS $variable)>;
def : Pat<(i64 global_address:$variable), (ADDRESS_Q $variable)>;
