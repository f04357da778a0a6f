//! Operations across lanes and divergent branches, at every width of every processor.

use dagsel_runtime::ir::Module;
use dagsel_verify::simulate::{self, Grid, Launch};

use crate::{COMPILERS, parse, qwords, run};

/// The last sub-group is partial at two of the widths.
const WORK_ITEMS: usize = 40;

/// Both halves matter, and so does the sign.
fn inputs(count: usize) -> Vec<i64> {
    let scramble = |id: usize| (id as i64 + 1).wrapping_mul(0x1e37_79b9_7f4a_7c15) >> 8;
    (0..count).map(scramble).collect()
}

/// Checks a kernel `@k` that replaces each work-item's qword of a buffer, where it can be selected.
/// `expected` gets the values of a sub-group, a lane and the width. Gives the number of runs.
fn check(
    mut module: Module,
    items: usize,
    expected: impl Fn(&[i64], usize, usize) -> i64,
) -> usize {
    let values = inputs(items);
    let listed = Vec::from_iter(values.iter().map(i64::to_string)).join(",");
    let launch = Launch {
        grid: Grid::new(&[items as u32], &[items as u32], &[]).unwrap(),
        ..Launch::new(vec![format!("i64[]:{listed}").parse().unwrap()])
    };
    let mut runs = 0;
    for simd in [8, 16, 32] {
        module.functions[0].signature_mut().simd = Some(simd as u32);
        let (kernel, expected) = (&module.functions[0], &expected);
        let groups = values.chunks(simd);
        let wanted = groups.flat_map(|it| (0..it.len()).map(move |lane| expected(it, lane, simd)));
        let wanted = Vec::from_iter(wanted);
        for compiler in COMPILERS.iter() {
            if let Some(outcome) = run(compiler, &module, kernel, &launch) {
                let name = &compiler.processor().name;
                assert_eq!(qwords(&outcome), wanted, "{name} at SIMD{simd}");
                runs += 1;
            }
        }
        if kernel
            .nodes()
            .all(|it| kernel[it].op.declared_index().is_none())
        {
            let unselected = simulate::run(&module, kernel, &launch).unwrap();
            assert_eq!(qwords(&unselected), wanted, "unselected at SIMD{simd}");
        }
    }
    runs
}

/// Gen7 has no SIMD32, and Xe-HPC no SIMD8.
const EVERYWHERE: usize = 21;

/// `call` gives a `ty` from the qword `%x` or from its low half `%low`.
fn built_in(ty: &str, call: &str, items: usize, expected: impl Fn(&[i64], usize, usize) -> i64) {
    let (name, arguments) = call.trim_end_matches(')').split_once('(').unwrap();
    let types = arguments.split(", ").filter_map(|it| it.split(' ').next());
    let types = Vec::from_iter(types).join(", ");
    let widen = if ty == "i64" { "bitcast" } else { "sext" };
    let text = format!(
        "target triple = \"spir\"
         declare i32 @_Z12get_local_idj(i32)
         declare {ty} @{name}({types})
         define spir_kernel void @k(ptr addrspace(1) %data) {{
           %id = call i32 @_Z12get_local_idj(i32 0)
           %place = getelementptr i64, ptr addrspace(1) %data, i32 %id
           %x = load i64, ptr addrspace(1) %place
           %low = trunc i64 %x to i32
           %bit = and i32 %low, 1
           %result = call {ty} @{call}
           %wide = {widen} {ty} %result to i64
           store i64 %wide, ptr addrspace(1) %place
           ret void
         }}"
    );
    assert_eq!(
        check(parse("k.ll", text), items, expected),
        EVERYWHERE,
        "{call}"
    );
}

/// `body` makes the dword `%result` of `%low`, which is the low half of the qword at `%place`.
fn dag_kernel(pointer: &str, body: &str) -> Module {
    let text = format!(
        "kernel @k(%data: {pointer} pointer global) {{
         entry:
           %id = local_id i32 0
           %offset = shl i32 %id, 3
           {}
           %low = load i32 %place [global]
           {body}
           %wide = sext i64 %result
           store %wide, %place [global]
           ret
         }}",
        match pointer {
            "i32" => "%place = add i32 %data, %offset",
            _ => "%far = zext i64 %offset\n%place = add i64 %data, %far",
        }
    );
    parse("k.dag", text)
}

fn lows(values: &[i64]) -> impl Iterator<Item = i32> {
    values.iter().map(|it| *it as i32)
}

#[test]
fn a_sub_group_knows_its_lanes() {
    let ask = |call, expected: fn(usize, usize, usize) -> usize| {
        built_in("i32", call, WORK_ITEMS, |all, lane, simd| {
            expected(all.len(), lane, simd) as i64
        });
    };
    ask("_Z22get_sub_group_local_idv()", |_, lane, _| lane);
    ask("_Z22get_max_sub_group_sizev()", |_, _, simd| simd);
    ask("_Z18get_sub_group_sizev()", |size, _, _| size);
    ask("_Z18get_num_sub_groupsv()", |_, _, simd| {
        WORK_ITEMS.div_ceil(simd)
    });
}

#[test]
fn shuffles_reach_the_right_lane() {
    let call = "_Z19sub_group_broadcastlj(i64 %x, i32 5)";
    built_in("i64", call, WORK_ITEMS, |all, _, _| all[5]);
    let call = "_Z27intel_sub_group_shuffle_xorlj(i64 %x, i32 3)";
    built_in("i64", call, WORK_ITEMS, |all, lane, _| all[lane ^ 3]);
    let call = "_Z28intel_sub_group_shuffle_downllj(i64 %x, i64 7, i32 2)";
    built_in("i64", call, 32, |all, lane, _| {
        *all.get(lane + 2).unwrap_or(&7)
    });
    let call = "_Z26intel_sub_group_shuffle_upllj(i64 7, i64 %x, i32 2)";
    built_in("i64", call, 32, |all, lane, _| {
        lane.checked_sub(2).map_or(7, |lane| all[lane])
    });
}

#[test]
fn reductions_and_votes_leave_out_absent_lanes() {
    let call = "_Z20sub_group_reduce_addi(i32 %low)";
    built_in("i32", call, WORK_ITEMS, |all, _, _| {
        lows(all).fold(0, i32::wrapping_add).into()
    });
    let call = "_Z20sub_group_reduce_minj(i32 %low)";
    built_in("i32", call, WORK_ITEMS, |all, _, _| {
        lows(all).min_by_key(|it| *it as u32).unwrap().into()
    });
    let call = "_Z20sub_group_reduce_maxl(i64 %x)";
    built_in("i64", call, WORK_ITEMS, |all, _, _| {
        *all.iter().max().unwrap()
    });
    built_in("i32", "_Z13sub_group_alli(i32 %bit)", 33, |all, _, _| {
        all.iter().all(|it| it & 1 == 1).into()
    });
    built_in("i32", "_Z13sub_group_anyi(i32 %bit)", 33, |all, _, _| {
        all.iter().any(|it| it & 1 == 1).into()
    });
}

#[test]
fn scans_cover_the_earlier_lanes() {
    let call = "_Z28sub_group_scan_inclusive_addi(i32 %low)";
    built_in("i32", call, WORK_ITEMS, |all, lane, _| {
        lows(&all[..=lane]).fold(0, i32::wrapping_add).into()
    });
    let call = "_Z28sub_group_scan_exclusive_maxi(i32 %low)";
    built_in("i32", call, WORK_ITEMS, |all, lane, _| {
        lows(&all[..lane]).fold(i32::MIN, i32::max).into()
    });
}

#[test]
fn a_reduction_in_a_branch_sees_the_lanes_that_took_it() {
    let body = "%negative = setlt i1 %low, 0
                brcond %negative, then, end
                then:
                %sum = reduce_add i32 %low
                br end
                end:
                %result = phi i32 [then: %sum], [entry: 1]";
    let runs = check(dag_kernel("i32", body), WORK_ITEMS, |all, lane, _| {
        let sum = lows(all).filter(|it| *it < 0).fold(0, i32::wrapping_add);
        if (all[lane] as i32) < 0 {
            sum.into()
        } else {
            1
        }
    });
    assert_eq!(runs, EVERYWHERE);
}

#[test]
fn a_lane_that_leaves_a_loop_keeps_its_count_and_its_flag() {
    let body = "%rounds = and i32 %low, 7
                br loop
                loop:
                %n = phi i32 [entry: 0], [loop: %next]
                %next = add i32 %n, 1
                %early = setult i1 %n, 3
                %more = setult i1 %n, %rounds
                brcond %more, loop, end
                end:
                %result = select i32 %early, %next, -1";
    let runs = check(dag_kernel("i32", body), WORK_ITEMS, |all, lane, _| {
        let rounds = all[lane] & 7;
        if rounds < 3 { rounds + 1 } else { -1 }
    });
    assert_eq!(runs, EVERYWHERE);
}

#[test]
fn a_gradient_is_the_same_in_a_square() {
    for (op, neighbour) in [("gradient_x", 1), ("gradient_y", 2)] {
        let body = format!(
            "%byte = and i32 %low, 255
             %value = sint_to_fp f32 %byte
             %slope = {op} f32 %value
             %result = fp_to_sint i32 %slope"
        );
        let runs = check(dag_kernel("i32", &body), WORK_ITEMS, |all, lane, _| {
            (all[lane / 4 * 4 + neighbour] & 255) - (all[lane / 4 * 4] & 255)
        });
        assert_eq!(runs, EVERYWHERE);
    }
}

#[test]
fn a_block_has_a_dword_for_each_lane() {
    // Each sub-group reverses its first dwords, and reads them back.
    let body = "%lane = lane_id i32
                %before = shl i32 %lane, 3
                %back = zext i64 %before
                %start = sub i64 %place, %back
                %width = simd_size i32
                %last = sub i32 %width, 1
                %mirror = xor i32 %lane, %last
                %other = shuffle i32 %low, %mirror
                block_write %start, %other
                %result = block_read i32 %start
                lane_barrier";
    let runs = check(dag_kernel("i64", body), 32, |all, lane, simd| {
        (all[simd - 1 - lane] as i32).into()
    });
    assert_eq!(runs, EVERYWHERE - 4);
}

#[test]
fn dpas_multiplies_a_shared_row_by_each_column() {
    let column: [i32; 7] = [
        0x7f80_01ff,
        -1,
        2,
        0x0300,
        0x04_0000,
        0x0500_0000,
        -0x1234_5678,
    ];
    let listed = Vec::from_iter(column.map(|it| it.to_string())).join(", ");
    let signed: fn(u8) -> i64 = |byte| (byte as i8).into();
    for (op, extend) in [("sdpas", signed), ("udpas", i64::from)] {
        let body = format!(
            "%column = build_vector v8i32 %low, {listed}
             %result = {op} i32 1000, %column, %low"
        );
        let runs = check(dag_kernel("i32", &body), 32, |all, lane, _| {
            let own = [all[lane] as i32].into_iter().chain(column);
            let pairs = (lows(all).flat_map(i32::to_le_bytes)).zip(own.flat_map(i32::to_le_bytes));
            pairs.fold(1000, |sum, (a, b)| sum + extend(a) * extend(b))
        });
        assert_eq!(runs, 5);
    }
}
