//! The simulator on unselected functions.

use dagsel_runtime::text;
use dagsel_verify::simulate::{self, Argument, Element, Grid, Launch};

/// Runs the last function, and shows its buffers and results, or the error.
fn run(source: &str, global: &[u32], local: &[u32], arguments: &[&str]) -> String {
    let module = text::parse(source, &[]).unwrap();
    let launch = Launch {
        grid: Grid::new(global, local, &[]).unwrap(),
        step_limit: 50_000,
        ..Launch::new(arguments.iter().map(|it| it.parse().unwrap()).collect())
    };
    let outcome = match simulate::run(&module, module.functions.last().unwrap(), &launch) {
        Ok(outcome) => outcome,
        Err(error) => return error.to_string(),
    };
    let buffers = outcome.buffers.iter().flatten().map(|buffer| {
        let show = |bits| buffer.element.to_json(bits).to_string();
        let elements = buffer.elements().map(|it| it.map_or("poison".into(), show));
        elements.collect::<Vec<_>>().join(" ")
    });
    let results = outcome.results.iter().map(ToString::to_string);
    buffers.chain(results).collect::<Vec<_>>().join(" | ")
}

/// Runs `body` in a group of two, with `%id` and a buffer `%out` of two words.
fn run_body(body: &str) -> String {
    let source = format!(
        "global @table constant size 4 align 4
         kernel @k(%out: i32 pointer global) {{
         entry:
           %id = local_id i32 0
           {body}
           ret
         }}"
    );
    run(&source, &[2], &[], &["i32[2]"])
}

#[test]
fn a_barrier_orders_local_memory_within_each_group() {
    let reverse = "
        kernel @reverse(%data: i64 pointer global, %scratch: i32 pointer local) {
          %id = local_id i32 0
          %group = group_id i32 0
          %base = shl i32 %group, 2
          %index = add i32 %base, %id
          %offset = zext i64 %index
          %address = add i64 %data, %offset
          %mine = add i32 %scratch, %id
          %value = load i8 %address [global]
          store %value, %mine [local]
          barrier
          %mirror = sub i32 3, %id
          %theirs = add i32 %scratch, %mirror
          %swapped = load i8 %theirs [generic]
          store %swapped, %address [generic]
          ret
        }";
    let arguments = ["u8[]:1,2,3,4,5,6,7,8", "u8[4]"];
    assert_eq!(run(reverse, &[8], &[4], &arguments), "4 3 2 1 8 7 6 5");
}

#[test]
fn each_work_item_keeps_its_own_stack_across_a_barrier() {
    let source = "
        kernel @k(%out: i32 pointer global) {
          slot size 4 align 4
          %id = local_id i32 1
          %slot = frame_address i32 #0
          store %id, %slot [private]
          barrier
          %kept = load i32 %slot [private]
          %old = atomic_load_add i32 %out, %kept [global]
          ret
        }";
    assert_eq!(run(source, &[2, 4], &[], &["u32[]:100"]), "112");
}

#[test]
fn phis_swap_at_once_and_calls_recurse() {
    let source = "
        function @fibonacci(%n: i32) -> i32, i32 {
        entry:
          switch %n, deeper, 0, done
        deeper:
          %m = sub i32 %n, 1
          %a = call i32 @fibonacci %m
          %b = result i32 #1 %a
          %sum = add i32 %a, %b
          ret %b, %sum
        done:
          ret 0, 1
        }
        function @swapped(%n: i32) -> i32, i32 {
        entry:
          %f = call i32 @fibonacci %n
          br again
        again:
          %x = phi i32 [entry: %f], [again: %y]
          %y = phi i32 [entry: 0], [again: %x]
          %first = seteq i1 %y, 0
          brcond %first, again, done
        done:
          ret %x, %y
        }";
    assert_eq!(run(source, &[], &[], &["u32:10"]), "i32 0x0 | i32 0x37");
    assert_eq!(
        run(source, &[], &[], &["u32:5000"]),
        "calls nest more than 1024 deep: `call` in `fibonacci` at line 7, work-item (0, 0, 0)"
    );
}

#[test]
fn globals_hold_their_data_and_point_at_each_other() {
    let source = "
        global @data constant size 8 align 4
          data 0102fe
        global @pointer constant size 4 align 4
          data 02
          relocation 0: i32 @data
        function @f() -> i32 {
          %pointer = global_address i32 @pointer
          %address = load i32 %pointer [constant]
          %byte = sextloadi8 i32 %address [constant]
          ret %byte
        }";
    assert_eq!(run(source, &[], &[], &[]), "i32 0xfffffffe");
}

#[test]
fn a_value_needs_only_the_right_size() {
    let source = "
        function @f(%v: v3i16, %s: {0: i8, 4: i32} size 8 align 4) -> v3i16, i32 {
          %field = arg i32 #2
          ret %v, %field
        }";
    let with = |arguments| run(source, &[], &[], arguments);
    let expected = "v3i16 <0x1, 0x2, 0x3> | i32 0x9";
    assert_eq!(with(&["u16:1,2,3", "u32:0,9"]), expected);
    assert_eq!(with(&["u32:0x20001,3", "u8:0,0,0,0,9,0,0,0"]), expected);
    assert_eq!(
        with(&["u16:1", "u64:0"]),
        "argument 0 (`v`) has a size of 8, not 2"
    );
    assert_eq!(with(&["u16:1"]), "`f` takes 2 arguments, not 1");
}

#[test]
fn poison_is_stored_and_shown() {
    let body = "%wide = shl i32 1, 32\n store %wide, %out [global]";
    assert_eq!(run_body(body), "poison 0");
}

#[test]
fn without_tracking_poison_a_broken_promise_wraps_and_lost_bits_can_be_masked_off() {
    let source = "
        function @f(%x: i8, %y: f32) -> i8, i8 {
          %sum = add nsw i8 %x, %x
          %index = fp_to_sint i8 %y
          %masked = and i8 %index, 0
          ret %sum, %masked
        }";
    let module = text::parse(source, &[]).unwrap();
    let results = |track_poison| {
        let arguments = ["i8:127", "f32:inf"].map(|it| it.parse().unwrap());
        let launch = Launch {
            track_poison,
            ..Launch::new(arguments.to_vec())
        };
        let outcome = simulate::run(&module, &module.functions[0], &launch);
        format!("{:?}", outcome.unwrap().results)
    };
    assert_eq!(results(true), "[i8 poison, i8 poison]");
    assert_eq!(results(false), "[i8 0xfe, i8 0x0]");
}

#[test]
fn faults_name_the_instruction_and_the_work_item() {
    let diverge = "%odd = trunc i1 %id\n brcond %odd, left, right\n left:\n barrier\n ret\n right:";
    let faults = [
        "%by = mul i32 %id, 5\n %at = add i32 %out, %by\n store %id, %at [global]",
        "%at = sub i32 %out, %id\n %byte = load i8 %at [global]",
        "%word = load i32 i32 0 [global]",
        "%word = load i32 %out [local]",
        "%table = global_address i32 @table\n memset %table, 0, 4 [global]",
        "%quotient = udiv i32 1, %id",
        "%wide = shl i32 1, 32\n %bit = trunc i1 %wide\n brcond %bit, next, next\n next:",
        "%value = call i32 @elsewhere",
        "unreachable\n never:",
        "br forever\n forever:\n barrier\n br forever\n never:",
        diverge,
        &format!("{diverge}\n barrier"),
    ];
    insta::assert_snapshot!(faults.map(run_body).join("\n"));
}

#[test]
fn floats_survive_json() {
    let check = |ty: &str, numbers: &str, json: &str| {
        let Ok(Argument::Buffer(buffer)) = format!("{ty}[]:{numbers}").parse() else {
            panic!("not a buffer");
        };
        let element: Element = ty.parse().unwrap();
        let numbers = buffer.elements().map(|bits| element.to_json(bits.unwrap()));
        assert_eq!(serde_json::Value::from_iter(numbers).to_string(), json);
    };
    check("f32", "0.1,-0,nan,-inf", r#"[0.1,-0.0,"nan","-inf"]"#);
    check("f32", "0x00000001,inf", r#"[1e-45,"inf"]"#);
    check("f16", "1.5,65504", "[1.5,65504.0]");
    check("i8", "-128,0xff", "[-128,-1]");
    check("u64", "18446744073709551615", "[18446744073709551615]");
}

#[test]
fn malformed_arguments_and_grids() {
    let arguments = [
        "7",
        "u33:1",
        "u8:256",
        "i8:128",
        "u8:-1",
        "f32:",
        "u8[]:1,,2",
        "u8[x]",
        "u8[2]:1,2",
        "u64[99999999999]",
    ];
    let arguments =
        arguments.map(|text| format!("{text}: {}", text.parse::<Argument>().unwrap_err()));
    let grids: [(&[u32], &[u32]); 5] = [
        (&[0], &[]),
        (&[6], &[0]),
        (&[1, 1, 1, 1], &[]),
        (&[u32::MAX; 3], &[]),
        (&[], &[128, 128]),
    ];
    let grids = grids.map(|(global, local)| Grid::new(global, local, &[]).unwrap_err());
    insta::assert_snapshot!(format!("{}\n{}", arguments.join("\n"), grids.join("\n")));
}
