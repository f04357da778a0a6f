// Messages about images. Nothing is known of what they compute, so they cannot be simulated.
//
// An image is an index into the binding table, and a sampler one into the table of samplers. A
// message has one of each for all lanes.

class ImageOp<string name, list<ValueType> outputs, list<ValueType> inputs, list<SDNodeProperty> properties = SDNPReads>
    : IntelOp<"image_" # name, outputs, inputs, properties> {
  let Symbol = "dagsel.image." # name;
}

def image_sample : ImageOp<"sample", [v4i32], [i32, i32, f32, f32, f32]>;
def image_load   : ImageOp<"load",   [v4i32], [i32, i32, i32, i32]>;
def image_write  : ImageOp<"write",  [],      [i32, i32, i32, i32, v4i32], SDNPWrites>;
def image_size   : ImageOp<"size",   [v4i32], [i32]>;

// Samples a plane at `u, v`, given their derivatives along x and then along y.
def image_sample_gradients : ImageOp<"sample_gradients", [v4i32], [i32, i32, f32, f32, f32, f32, f32, f32]>;

// Searches for a macroblock. The operands after the image are the five payloads of `vme_ime`.
def image_estimate_motion : ImageOp<"estimate_motion", [v4i32], [i32, v4i32, v4i32, i32, i32, i32]>;

multiclass ImageMessage<ImageOp op, dag inputs, string format, bit samples = false> {
  defvar handles = !if(samples, (ins PlainOrImm:$image, PlainOrImm:$state), (ins PlainOrImm:$image));
  defvar all = !con(handles, inputs);
  defvar operands = !dag(op, ?, !foreach(n, !range(!size(all)), !getdagname(all, n)));
  defvar has_result = op.TypeProfile.NumResults;

  def NAME : Instruction {
    let OutOperandList = !if(has_result, (outs Dwords4:$dst), (outs));
    let InOperandList = all;
    let Semantics = [!if(has_result, (set $dst, operands), operands)];
    let Format = "movs {exec scalar} {surface}(0) {image:ud}; "
               # !if(samples, "movs {exec scalar} {sampler}(0) {state:ud}; ", "") # format;
  }
  def : PatIf<operands, !setdagop(operands, !cast<Instruction>(NAME)),
              !if(samples, (and (is_uniform $image), (is_uniform $state)), (is_uniform $image))>;
}

let Requires = [HasSampler] in {
  defm SAMPLE : ImageMessage<image_sample, (ins Dword:$u, Dword:$v, Dword:$r),
    "sample_lz.RGBA {exec wide} 0x0:uw {sampler} {surface} {dst:raw ud} {u:raw f} {v:raw f} {r:raw f}", true>;

  defm SAMPLE_D : ImageMessage<image_sample_gradients,
    (ins Dword:$u, Dword:$v, Dword:$dudx, Dword:$dvdx, Dword:$dudy, Dword:$dvdy),
    "sample_d.RGBA {exec wide} 0x0:uw {sampler} {surface} {dst:raw ud} "
    "{u:raw f} {dudx:raw f} {dudy:raw f} {v:raw f} {dvdx:raw f} {dvdy:raw f}", true>;

  defm SAMPLE_LOAD : ImageMessage<image_load, (ins Dword:$u, Dword:$v, Dword:$r),
    "load_lz.RGBA {exec wide} 0x0:uw {surface} {dst:raw ud} {u:raw ud} {v:raw ud} {r:raw ud}">;

  defm RESINFO : ImageMessage<image_size, (ins),
    "mov {exec wide} {tmp:ud} 0x0:ud; resinfo.RGBA {exec wide} {surface} {tmp:raw ud} {dst:raw ud}">;

  defm TYPED_WRITE : ImageMessage<image_write, (ins Dword:$u, Dword:$v, Dword:$r, Dwords4:$texel),
    "scatter4_typed.RGBA {exec 8} {surface} {u:raw ud} {v:raw ud} {r:raw ud} %null.0 {texel:raw ud}">;
}

let Requires = [HasVme] in
  defm VME_IME : ImageMessage<image_estimate_motion,
    (ins Dwords4:$universal, Dwords4:$search, Dword:$first, Dword:$second, Dword:$centres),
    "vme_ime (0,0) {surface} {universal:raw ub} {search:raw ub} {first:raw uw} {second:raw uw} {centres:raw uw} {dst:raw ub}">;
