//! The templates of assembly text and of MIR, for whatever a `Syntax` leaves unset.

use dagsel_runtime::template::MIR_FIELD;

/// The templates of a syntax, and the field of an instruction that it reads.
pub fn of(syntax: &str) -> (&'static [(&'static str, &'static str)], &'static str) {
    match syntax {
        "mir" => (MIR, MIR_FIELD),
        _ => (ASM, "Format"),
    }
}

/// Whether a syntax has phis, tied operands and plain copies.
pub fn is_ssa(syntax: &str) -> bool {
    syntax == "mir"
}

const ASM: &[(&str, &str)] = &[
    (
        "File",
        "{externals*{linkage=weak?{Linkage}}}{globals*{Global}}{functions*{Function}}",
    ),
    (
        "Global",
        "{kind=external?{linkage=weak?{Linkage}}|\t{kind=readonly?.section .rodata|.data}\n{Linkage}\t.balign {align}\n{name:asm}:\n\
         {data*\t{bytes?.byte {bytes:decimal}}{zeros?.zero {zeros}}\
         {symbol?.{size}byte {symbol:asm}{addend?+{addend}}}\n}\n}",
    ),
    (
        "Function",
        "\t.text\n{Linkage}{name:asm}:\n{Frame}{blocks*{Block}}\
         {jump_tables*\t.section .rodata\n\t.balign 8\n.LJTI{function_number}_{number}:\n\
         {entries*\t.dc.a .LBB{function_number}_{it}\n}}\n",
    ),
    (
        "Frame",
        "{slots*\t# slot{number}: {size} bytes, aligned to {align}\n}\
         {incoming*\t# slot{number}: {size} bytes of arguments, at the caller's stack pointer\n}\
         {frame_size?\t# frame: {frame_size} bytes\n}{local_size?\t# local memory: {local_size} bytes\n}",
    ),
    (
        "Block",
        "{block_number?.LBB{function_number}_{block_number}:\n}{lines}",
    ),
    (
        "Linkage",
        "{linkage=internal?|\t{linkage=weak?.weak|.globl} {name:asm}\n}",
    ),
    ("Convention", ""),
    ("Attributes", ""),
    ("Triple", ""),
    ("Line", "\t{format}"),
    (
        "Operands",
        "{mnemonic} {results*{it:def}|, }{results?{operands?, }}{operands*{it}|, }",
    ),
    ("Copy", "\tcopy {results*{it:def}}, {operands*{it}}"),
    ("Phi", "\tphi {results*{it:def}}, {operands*{it}|, }"),
    ("Argument", "\targ {results*{it:def}}, {operands*{it}}"),
    ("Return", "\tret {operands*{it}|, }"),
    ("Branch", "\tbr {operands*{it}}"),
    ("BranchIf", "\tbrcond {operands*{it}|, }"),
    ("Unreachable", ""),
    ("Virtual", "%{number}"),
    ("Definition", "{Virtual}"),
    ("Physical", "{name}"),
    ("Label", ".LBB{function_number}_{block_number}"),
    ("Symbol", "{name:asm}"),
    ("Slot", "slot{number}"),
];

/// What LLVM 22 has after `finalize-isel`. The IR at its head has the variables, and an empty body
/// for each function to carry its attributes.
const MIR: &[(&str, &str)] = &[
    (
        "File",
        "--- |\n  target triple = \"{Triple}\"\n{globals*{Global}}{externals*  declare {linkage=weak?extern_weak }void @{name:llvm}()\n}\
         {functions*  define {Linkage}{Convention}void @{name:llvm}(){Attributes} {{} ret void {}}\n}\
         ...\n{functions*{Function}}",
    ),
    (
        "Global",
        "  @{name:llvm} = {kind=external?{linkage=weak?extern_weak|external} |{Linkage}}{address_space?addrspace({address_space}) }\
         {kind=readonly?constant|global} {kind=external?[{size} x i8]|\
         <{{} {data*{symbol?i{bits}|[{size} x i8]}|, } {}}> <{{} {data*{symbol?\
         i{bits} ptrtoint (ptr{address_space? addrspace({address_space})} getelementptr \
         (i8, ptr{address_space? addrspace({address_space})} @{symbol:llvm}, i{bits} {addend}) to i{bits})|\
         [{size} x i8] {bytes?c\"{bytes:escaped}\"|zeroinitializer}}|, } {}}>}, align {align}\n",
    ),
    (
        "Function",
        "---\nname: {name:yaml}\ntracksRegLiveness: true\n{Frame}\
         {jump_tables?jumpTable:\n  kind: block-address\n  entries:\n\
         {jump_tables*    - {{} id: {number}, blocks: [ {entries*'%bb.{it}'|, } ] {}}\n}}\
         body: |\n{blocks*{Block}}...\n",
    ),
    (
        "Frame",
        "{live_ins?liveins:\n{live_ins*  - {{} reg: '${register:lower}', virtual-reg: '%{copy}' {}}\n}}\
         {has_calls?frameInfo:\n  adjustsStack: true\n  hasCalls: true\n}\
         {incoming*fixedStack:\n  - {{} id: {number}, offset: 0, size: {size}, alignment: {align} {}}\n}\
         {slots?stack:\n{slots*  - {{} id: {number}, size: {size}, alignment: {align} {}}\n}}",
    ),
    (
        "Block",
        "  bb.{block_number}:\n    successors:{successors* %bb.{it}|,}\n\
         {block_number?|{live_ins?    liveins: {live_ins*${register:lower}|, }\n}}{lines}",
    ),
    ("Linkage", "{linkage=public?|{linkage} }"),
    ("Convention", ""),
    ("Attributes", ""),
    ("Triple", ""),
    (
        "Line",
        "    {results*{it:def}|, }{results? = }{mnemonic} {format}\
         {implicit?{format?, }{implicit*implicit{is_def?-def} ${register:lower}|, }}\
         {access* :: ({is_invariant?dereferenceable invariant }load (s{bits})\
         {address_space?, addrspace {address_space}}{is_misaligned?, align {align}})}",
    ),
    ("Operands", "{fields*{it}|, }"),
    ("Copy", "    {results*{it:def}} = COPY {operands*{it}}"),
    ("Phi", "    {results*{it:def}} = PHI {operands*{it}|, }"),
    ("Argument", "    {results*{it:def}} = ARG {operands*{it}}"),
    (
        "Return",
        "    RET {operands*{it}|, }{implicit*implicit ${register:lower}|, }",
    ),
    ("Branch", "    G_BR {operands*{it}}"),
    ("BranchIf", "    BRCOND {operands*{it}|, }"),
    ("Unreachable", ""),
    ("Virtual", "%{number}"),
    ("Definition", "{Virtual}{class?:{class:lower}}"),
    ("Physical", "${name:lower}"),
    ("Label", "%bb.{block_number}"),
    ("Symbol", "@{name:llvm}"),
    ("Slot", "%{is_incoming?fixed-}stack.{number}"),
];

#[test]
fn each_syntax_has_each_template_and_uses_only_known_names() {
    use dagsel_runtime::template::{NAMES, TEMPLATES, is_style, parse, visit_mut};
    for templates in [ASM, MIR] {
        assert_eq!(Vec::from_iter(templates.iter().map(|it| it.0)), TEMPLATES);
        for (_, text) in templates {
            visit_mut(&mut parse(text).unwrap(), &mut |it| {
                assert!(
                    NAMES.contains(&it.name) || TEMPLATES.contains(&it.name),
                    "{}",
                    it.name
                );
                assert!(is_style(it.style), "{}", it.style);
            });
        }
    }
}
