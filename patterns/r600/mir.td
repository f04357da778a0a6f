// The MIR that LLVM 22 has after `finalize-isel`. An instruction's `Format` is its operand list.

// An address reads as a number of more than 32 bits.
def is_inline_source : PatFrag<(ops i64:$bits), (or (setult $bits, 2), (seteq (or $bits, HalfToOne), One))>;

// The operands that an ALU instruction has for a source `x` are `{x}` and `{sel x}`. A constant that
// has no register of its own is the instruction's one `{literal}`.
defvar InConstantFile = (setuge $file, Arguments);
defvar IsLiteral      = (and (seteq $file, Direct), (not (or (i1 $value_is_register), (is_inline_source $value))));

foreach form = [Source, NegSource, NegAbsSource] in {
  def : Spelling<form, "",
      (spell_by InConstantFile,
                (spell_by IsLiteral,
                          (spell_by (i1 $value_is_register),
                                    (spell_by (setuge $value, 2), (spell_by (i32 $value), "$zero", "$one_int"),
                                                                  (spell_by (seteq $value, One), "$half", "$one")),
                                    $value),
                          "$alu_literal_x"),
                "$alu_const")>;
  // The words of the constant file are numbered from 2048.
  def : Spelling<form, "sel", (spell_by InConstantFile, "-1", (add (srl i32:$value, 2), 2048))>;
  def : Spelling<form, "literal", (spell_by IsLiteral, "", i32:$value)>;
}

def : MirSyntax<"r600--"> {
  let Field = "Format";
  string literal = "{first literal?{first literal}|0}";
  // `{any N}` is N, where LLVM may have another number that computes the same.
  string any = "{style}";
  // `{export N}` is the opcode N, or N + 1 on the last export of its type.
  string export = "{last type?{style:+1}|{style}}";

  // Variables are constants of the program, which nothing else links with.
  let Linkage = "{kind=readonly?internal }";
  let Convention = "{kind=kernel?amdgpu_kernel }{kind=vertex?amdgpu_vs }{kind=geometry?amdgpu_gs }"
                 # "{kind=pixel?amdgpu_ps }{kind=compute?amdgpu_cs }";
  let Attributes = "{local_size? \"amdgpu-lds-size\"=\"{local_size}\"}";

  // llc reserves the frame's registers from the last live-in X channel on.
  string IsRaised = "{frame_start?{frame_start=8?|yes}}";
  let Frame = "{live_ins?liveins:\n|{IsRaised?liveins:\n}}"
            # "{IsRaised?  - {{} reg: '$t{frame_start:/4 -1}_x' {}}\n}"
            # "{live_ins*  - {{} reg: '${register:lower}', virtual-reg: '%{copy}' {}}\n}"
            # "{frame_size?stack:\n  - {{} id: 0, size: {frame_size:-8}, alignment: 4 {}}\n}";

  // There are no calls, so results only have to stay alive.
  let Return = "    RETURN{operands* implicit {it}|,}";
}
