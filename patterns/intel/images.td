// Image messages. They have no semantics, so they cannot be simulated.
//
// The low byte of an image handle is an index into the binding table, and that of a sampler handle
// is an index into the sampler table. All lanes of a message use the same image and sampler.

class ImageOp<string name, list<ValueType> outputs, list<ValueType> inputs, list<SDNodeProperty> properties = SDNPReads>
    : IntelOp<"image_" # name, outputs, inputs, properties # [SDNPPerLane]> {
  let Symbol = "dagsel.image." # name;
}

def image_filter : ImageOp<"filter", [v4i32], [i32, i32, f32, f32, f32]>;
def image_load   : ImageOp<"load",   [v4i32], [i32, i32, i32, i32]>;
def image_write  : ImageOp<"write",  [],      [i32, i32, i32, i32, v4i32], SDNPWrites>;
def image_size   : ImageOp<"size",   [v4i32], [i32]>;

// The sampler rounds a coordinate just below 0 up to the first texel, but OpenCL requires the border colour.
// Bit 8 of a sampler handle marks the samplers that this affects: those with a border and nearest filtering.
def off_the_edge : Of2<(select (and (setne (and (i32 $y), 0x100), 0), (setogt "0.0", (f32 $x))), "-1.0", $x)>;

def image_sample : ImageOp<"sample", [v4i32], [i32, i32, f32, f32, f32]> {
  let Operands = (ops $image, $state, $u, $v, $r);
  let Semantics = (image_filter $image, $state, (off_the_edge $u, $state), (off_the_edge $v, $state),
                                (off_the_edge $r, $state));
}
def : Expand<(image_sample $image, $state, $u, $v, $r), image_sample.Semantics>;

// The calling convention replaces this with the handle of a literal sampler that has these `CLK_` bits.
def image_sampler : ImageOp<"sampler", [i32], [i32], []>;

// Bytes 1 and 2 of an image handle are its channel order minus `CLK_R`, and its type minus `CLK_SNORM_INT8`.
multiclass ImageFormat<string name, int at, int first> {
  defvar meaning = (add (and (srl $image, at), 0xff), first);
  def NAME : ImageOp<name, [i32], [i32], []> {
    let Operands = (ops $image);
    let Semantics = meaning;
  }
  def : Expand<(!cast<SDNode>(NAME) $image), meaning>;
}

defm image_channel_order     : ImageFormat<"channel_order", 8, 0x10b0>;
defm image_channel_data_type : ImageFormat<"channel_data_type", 16, 0x10d0>;

// Samples a 2D image at `u, v`, given their derivatives along x and then along y.
def image_sample_gradients : ImageOp<"sample_gradients", [v4i32], [i32, i32, f32, f32, f32, f32, f32, f32]>;

// Searches for a macroblock. The operands after the image are the five payloads of `vme_ime`.
def image_estimate_motion : ImageOp<"estimate_motion", [v4i32], [i32, v4i32, v4i32, i32, i32, i32]> {
  let Properties = SDNPReads;
}

// Extracts the index with a `mov` first, because the finalizer reads a whole dword for `movs`, whatever the type.
class Choose<string variable, string handle> {
  string Text = "mov {exec scalar} {tmp:ud} {" # handle # ":ub}; movs {exec scalar} {" # variable # "}(0) {tmp:ud}; ";
}

// With `is_flat`, the message leaves out the coordinate `$r`, and its rule needs that to be zero.
// With `is_red`, it gives only the first component.
multiclass ImageMessage<ImageOp op, dag inputs, string format, bit samples = false, bit is_flat = false, bit is_red = false> {
  defvar handles = !if(samples, (ins PlainOrImm:$image, PlainOrImm:$state), (ins PlainOrImm:$image));
  defvar all = !con(handles, inputs);
  defvar names = !foreach(n, !range(!size(all)), !getdagname(all, n));
  defvar kept = !filter(n, !range(!size(all)), !not(!and(is_flat, !eq(names[n], "r"))));
  defvar zero = !if(samples, (op "0.0"), (op 0));
  defvar operands = !foldl((op), names, so_far, name, !con(so_far, !if(!and(is_flat, !eq(name, "r")), zero, !dag(op, ?, [name]))));
  defvar has_result = op.TypeProfile.NumResults;
  defvar result = !if(is_red, Dword, Dwords4);

  def NAME : Instruction {
    let OutOperandList = !if(has_result, (outs result:$dst), (outs));
    let InOperandList = !dag(ins, !foreach(n, kept, !getdagarg<DAGOperand>(all, n)), names[kept]);
    let Semantics = [!if(has_result, (set $dst, !if(is_red, (extractelt operands, 0), operands)), operands)];
    let Format = Choose<"surface", "image">.Text # !if(samples, Choose<"sampler", "state">.Text, "") # format;
  }
  def : PatIf<!if(is_red, (extractelt !setdagop(operands, Sole<op>), 0), operands), !dag(!cast<Instruction>(NAME), ?, names[kept]),
              !if(samples, (and (is_uniform $image), (is_uniform $state)), (is_uniform $image))>;
}

// A message, and shorter ones for images of up to two dimensions. The hardware takes a missing `r` for zero.
multiclass Layered<ImageOp op, dag inputs, string format, string r, string no_r, bit samples = false> {
  defm NAME : ImageMessage<op, inputs, !subst("<r>", r, format), samples>;
  defm NAME # _2D : ImageMessage<op, inputs, !subst("<r>", no_r, format), samples, true>;
  if op.TypeProfile.NumResults then
    defm NAME # _2D_R : ImageMessage<op, inputs, !subst(".RGBA", ".R", !subst("<r>", no_r, format)), samples, true, true>;
}

defvar LevelZero = "mov {exec wide} {tmp:ud} 0x0:ud; ";

defvar Coordinates = (ins Dword:$u, Dword:$v, Dword:$r);

multiclass Sample<string head, string level = ""> {
  defm NAME : Layered<image_filter, Coordinates,
    head # ".RGBA {exec wide} 0x0:uw {sampler} {surface} {dst:raw ud} " # level # "{u:raw f} {v:raw f}<r>", " {r:raw f}", "", true>;
}

let Requires = [HasSampleLz] in
  defm SAMPLE : Sample<"sample_lz">;
let Requires = [HasSampler], Unless = [HasSampleLz] in
  defm SAMPLE_L : Sample<LevelZero # "sample_l", "{tmp:raw f} ">;

let Requires = [HasSampler, Gen9] in
  defm SAMPLE_LOAD : Layered<image_load, Coordinates,
    "load_lz.RGBA {exec wide} 0x0:uw {surface} {dst:raw ud} {u:raw ud} {v:raw ud}<r>", " {r:raw ud}", "">;
let Requires = [HasSampler], Unless = [Gen9] in
  defm SAMPLE_LOAD_L : Layered<image_load, Coordinates,
    LevelZero # "load_3d.RGBA {exec wide} 0x0:uw {surface} {dst:raw ud} {u:raw ud} {tmp:raw ud} {v:raw ud}<r>", " {r:raw ud}", "">;

let Requires = [HasSampler] in {
  defm SAMPLE_D : ImageMessage<image_sample_gradients,
    (ins Dword:$u, Dword:$v, Dword:$dudx, Dword:$dvdx, Dword:$dudy, Dword:$dvdy),
    "sample_d.RGBA {exec wide} 0x0:uw {sampler} {surface} {dst:raw ud} "
    "{u:raw f} {dudx:raw f} {dudy:raw f} {v:raw f} {dvdx:raw f} {dvdy:raw f}", true>;

  defm RESINFO : ImageMessage<image_size, (ins),
    LevelZero # "resinfo.RGBA {exec wide} {surface} {tmp:raw ud} {dst:raw ud}">;

  defm TYPED_WRITE : Layered<image_write, !con(Coordinates, (ins Dwords4:$texel)),
    "scatter4_typed.RGBA {exec 8} {surface} {u:raw ud} {v:raw ud} <r> %null.0 {texel:raw ud}", "{r:raw ud}", "%null.0">;
}

let Requires = [HasVme] in
  defm VME_IME : ImageMessage<image_estimate_motion,
    (ins Dwords4:$universal, Dwords4:$search, Dword:$first, Dword:$second, Dword:$centres),
    "vme_ime (0,0) {surface} {universal:raw ub} {search:raw ub} {first:raw uw} {second:raw uw} {centres:raw uw} {dst:raw ub}">;
