// Text formats. docs/templates.md has the template language.

class PrinterOption<string name, list<Feature> requires = []> : Conditional {
  let Requires = requires;
  string Name = name;
}

// What `dagsel select --syntax NAME` writes. Each other string field of the record is a template,
// which replaces the default one of its name, and which other templates can use by that name.
class Syntax<string name> : MachineProperty {
  string Name = name;
  // The field of an `Instruction` that has its template.
  string Field = ?;
  // The name of a `Printer` in Rust that writes the text, where templates are not enough.
  string Printer = ?;
  // Settings for that printer.
  list<PrinterOption> Options = [];

  // The parts of a file.
  string File = ?;
  string Global = ?;
  string Function = ?;
  string Frame = ?;
  string Block = ?;
  // What a declaration says before and after the name.
  string Linkage = ?;
  string Convention = ?;
  string Attributes = ?;

  // The line of an instruction, and the template of one whose `Field` is empty.
  string Line = ?;
  string Operands = ?;
  // The lines of what no rule has selected.
  string Copy = ?;
  string Phi = ?;
  string Argument = ?;
  string Return = ?;
  string Branch = ?;
  string BranchIf = ?;
  string Unreachable = ?;

  // The kinds of operand.
  string Virtual = ?;
  string Definition = ?;
  string Physical = ?;
  string Label = ?;
  string Symbol = ?;
  string Slot = ?;
}

class AsmSyntax : Syntax<"asm"> {
  let Field = "Format";
}

// LLVM's machine IR.
class MirSyntax<string triple> : Syntax<"mir"> {
  let Field = "MirFormat";
  string Triple = triple;
}

// How `{x:style}` writes an operand of this form; for the style "", how `{x}` does. `text` is like
// a `Listing`, and `$y_is_register` there says whether the output `$y` holds a register.
class Spelling<ComplexPattern form, string style, dag text> : MachineProperty {
  ComplexPattern Form = form;
  string Style = style;
  dag Text = text;
}
