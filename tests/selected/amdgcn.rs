//! What only RDNA and CDNA have. `cargo xtask conformance amdgcn` asks llc.

use insta::assert_snapshot;

use serde_json::json;

use crate::command::{error, json, text};

const TRIPLE: &str = "target triple = \"amdgcn-amd-amdhsa\"\n";

fn mir(cpu: &str, source: &str) -> String {
    let arguments = ["select", "-", "--cpu", cpu, "--emit=mir"];
    text(&arguments, &format!("{TRIPLE}{source}"))
}

#[test]
fn a_module() {
    let source = "@scale = external addrspace(1) global float
        define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) align 16 %cells, float %x) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %is_first = icmp eq i32 %id, 0
          br i1 %is_first, label %first, label %end
        first:
          %scale = load float, ptr addrspace(1) @scale
          %negated = fneg float %x
          %y = call float @llvm.fma.f32(float %negated, float %scale, float 0.5)
          store float %y, ptr addrspace(3) %cells
          br label %end
        end:
          ret void
        }";
    assert_snapshot!(mir("gfx1101", source));
}

#[test]
fn each_byte_of_a_vector_has_a_register() {
    let mir = mir(
        "gfx942",
        "define i32 @f(<4 x i8> %a, i32 %b) { ret i32 %b }",
    );
    assert!(mir.contains("= COPY $vgpr4\n"), "{mir}");
}

#[test]
fn cdna_reads_one_scalar_register_and_rdna_two() {
    let source =
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, float %a, float %b, float %c) {
          %y = call float @llvm.fma.f32(float %a, float %b, float %c)
          store float %y, ptr addrspace(1) %out
          ret void
        }";
    let copies = |cpu| mir(cpu, source).matches(":vgpr_32 = COPY %").count();
    assert_eq!([copies("gfx942"), copies("gfx1101")], [2, 1]);
}

/// llc would look through a single copy, and not merge the lanes that left the loop earlier.
#[test]
fn a_mask_that_outlasts_its_loop_is_copied_twice() {
    let command = [
        "select",
        "tests/data/amdgcn/masks.ll",
        "--cpu=gfx942",
        "--emit=mir",
    ];
    let mir = text(&command, "");
    let copies = mir
        .lines()
        .filter_map(|it| it.trim().split_once(":vreg_1 = COPY "));
    let (results, sources): (Vec<_>, Vec<_>) = copies.unzip();
    assert!(results.iter().any(|it| sources.contains(it)), "{mir}");
}

#[test]
fn hip_reads_its_sizes_on_any_target() {
    let arguments = ["u32:3", "f32:2", "f32[]:1,2,3,4", "f32[]:5,6,7,8"];
    let batch = json!([{"kernel": "saxpy", "global": [4], "local": [2], "args": arguments}]);
    for cpu in ["generic", "gfx1101"] {
        let command = ["run", "examples/hip/saxpy.ll", "--cpu", cpu, "--batch=-"];
        let replies = json(&command, &batch.to_string());
        assert_eq!(
            replies[0]["args"][3],
            json!([7.0, 10.0, 13.0, 8.0]),
            "{cpu}"
        );
    }
}

#[test]
fn the_body_of_an_opencl_kernel_is_only_inlined() {
    let source = "@k.cell = internal addrspace(3) global i32 undef
        define void @__clang_ocl_kern_imp_k() { store i32 1, ptr addrspace(3) @k.cell ret void }
        define amdgpu_kernel void @k() { call void @__clang_ocl_kern_imp_k() ret void }";
    assert_eq!(mir("gfx942", source).matches("\nname: ").count(), 1);
}

/// HIP's virtual functions are there.
#[test]
fn a_callee_may_be_in_global_memory() {
    let source = "define amdgpu_kernel void @k(ptr addrspace(1) %f) {
          call addrspace(1) void %f()
          ret void
        }";
    assert!(mir("gfx1101", source).contains("SI_CALL_ISEL"));
}

#[test]
fn a_call_preserves_the_accumulators_of_cdna() {
    let source = "declare void @g()\ndefine void @f() { call void @g() ret void }";
    assert!(mir("gfx942", source).contains(" csr_amdgpu_gfx90ainsts, "));
    assert!(mir("gfx1101", source).contains(" csr_amdgpu, "));
}

#[test]
fn inline_assembly() {
    let source = r#"define i64 @f(i32 %a, i16 %b) {
          %pair = call { i32, i64 } asm sideeffect "op $0, $1\0A\09op $2, $3, $5",
                  "=&s,={v[4:5]},0,v,{m0},vi,~{vcc},~{memory}"(i32 7, i16 %b, i32 %a, i8 -1)
          %long = extractvalue { i32, i64 } %pair, 1
          ret i64 %long
        }"#;
    let mir = mir("gfx942", source);
    assert_snapshot!(mir.split_once("body:").unwrap().1);
}

#[test]
fn an_operand_that_may_be_a_vector_keeps_its_lanes() {
    let reads_first_lane = |letters: &str| {
        let source = format!(
            r#"define void @f(i32 %a) {{ call void asm "", "{letters}"(i32 %a) ret void }}"#
        );
        mir("gfx1101", &source).contains("V_READFIRSTLANE")
    };
    assert_eq!(
        ["sv", "vs", "s"].map(reads_first_lane),
        [false, false, true]
    );
}

#[test]
fn a_pointer_from_inline_assembly_may_lead_into_any_space() {
    let source = r#"define amdgpu_kernel void @k() {
          %p = call ptr asm "s_mov_b64 $0, src_shared_base", "=s"()
          store i32 1, ptr %p
          ret void
        }"#;
    assert!(mir("gfx1101", source).contains("FLAT_STORE_DWORD"));
}

/// Such a statement often waits for a load that the one before it has started.
#[test]
fn an_output_reaches_the_next_statement_untouched() {
    let source = r#"define void @f(i32 %rounds) {
          br label %loop
        loop:
          %round = phi i32 [ 0, %0 ], [ %next, %loop ]
          %pair = call { half, i32 } asm sideeffect "", "=v,=s"()
          %half = extractvalue { half, i32 } %pair, 0
          %word = extractvalue { half, i32 } %pair, 1
          call void asm sideeffect "", "v,s"(half %half, i32 %word)
          %next = add i32 %round, 1
          %is_last = icmp eq i32 %next, %rounds
          br i1 %is_last, label %end, label %loop
        end:
          ret void
        }"#;
    let mir = mir("gfx942", source);
    let between = mir
        .split("INLINEASM")
        .nth(1)
        .unwrap()
        .trim_end()
        .lines()
        .skip(1);
    let others = between.filter(|it| !it.contains("= COPY ") && !it.contains("V_READFIRSTLANE"));
    assert_eq!(others.count(), 0, "{mir}");
}

#[test]
fn inline_assembly_that_is_refused() {
    let refuse = |(cpu, call): (&str, &str)| {
        let source = format!("{TRIPLE}define void @f(i32 %a) {{\n  call {call}\n  ret void\n}}\n");
        let message = error(&format!("select - --cpu {cpu}"), &source);
        format!("{call}\n  {}\n", message.lines().next().unwrap())
    };
    let calls = [
        ("cypress", r#"void asm "", ""()"#),
        ("gfx1101", r#"void asm "", "a"(i32 %a)"#),
        ("gfx1101", r#"void asm "", "*m"(ptr elementtype(i32) null)"#),
        ("gfx1101", r#"void asm "", "i"(i32 %a)"#),
        ("gfx1101", r#"void asm "", "v"(i1 true)"#),
        ("gfx1101", r#"void asm "", "{v1}"(i64 1)"#),
        ("gfx1101", r#"void asm "", "{scc}"(i32 1)"#),
        ("gfx1101", r#"void asm "", "{vcc}"(i32 1)"#),
        ("gfx1101", r#"void asm "", "~{s106}"()"#),
        ("gfx1101", r#"void asm "", "~{v}"()"#),
        ("gfx1101", r#"void asm "", "~{v[7:0]}"()"#),
        ("gfx1101", r#"void asm "", "~v"()"#),
        ("gfx1101", r#"void asm "", "v,v"(i32 %a)"#),
        ("gfx1101", r#"i32 asm "", "v,=v"(i32 %a)"#),
        ("gfx1101", r#"i64 asm "", "=v,0"(i32 %a)"#),
        ("gfx1101", r#"<8 x i32> asm "", "=s"()"#),
        ("gfx1101", r#"void asm inteldialect "", ""()"#),
    ];
    assert_snapshot!(calls.map(refuse).concat());
}

#[test]
fn what_is_refused() {
    let refuse = |source: &str| error("select - --cpu gfx1101", &format!("{TRIPLE}{source}\n"));
    let sources = [
        "module asm \".macro wait\"",
        "define i32 @f(<8 x i32> %i) { %v = call i32 @llvm.amdgcn.image.getresinfo.1d(i32 1, i32 0, <8 x i32> %i) ret i32 %v }",
        "declare ptr addrspace(1) @__printf_alloc(i32)\ndefine void @f() { call ptr addrspace(1) @__printf_alloc(i32 4) ret void }",
        "define void @f(ptr %g) { call void %g() ret void }",
        "define void @f(i32 inreg %a) { ret void }",
        "declare void @g(ptr addrspace(5))\ndefine void @f(ptr addrspace(5) %p) { call void @g(ptr addrspace(5) byval(i64) %p) ret void }",
        "define void @f() \"target-features\"=\"+wavefrontsize64\" { ret void }",
        "define ptr addrspace(4) @f() { %p = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() ret ptr addrspace(4) %p }\n\
         !0 = !{i32 1, !\"amdhsa_code_object_version\", i32 400}",
    ];
    assert_snapshot!(sources.map(refuse).concat());
}
