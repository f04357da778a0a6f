//! Encodes single actions, fused pairs of actions, and switches.

use dagsel_runtime::ir::{Op, Spaces, Type};
use dagsel_runtime::table::code::Step;

use super::bytes::{Bytes, width_of};
use super::path::{Action, Key};

/// A switch with more cases is bisected.
const MOST_SCANNED: usize = 24;

const CONSTANT: u64 = Op::CONSTANT.0 as u64;

pub fn single(action: &Action) -> Bytes {
    let is = |value: u64, ty: Type| value == u64::from(ty.code());
    match *action {
        Action::Shared(ref step) | Action::Own(ref step) | Action::Site(_, ref step) => {
            step.clone()
        }
        Action::Processor(condition) => Bytes::small(Step::Processor.head(), condition),
        Action::Commute(slot) => Bytes::on(Step::Commute, slot),
        Action::Test(Key::Op, slot, CONSTANT) => Bytes::on(Step::IsConstant, slot),
        Action::Test(Key::Type, slot, ty) if is(ty, Type::I32) => Bytes::on(Step::IsI32, slot),
        Action::Test(Key::Type, slot, ty) if is(ty, Type::F32) => Bytes::on(Step::IsF32, slot),
        Action::Test(Key::Space, slot, space) => access(slot, 1 << space).byte(1),
        Action::Test(Key::Op, slot, op) => Bytes::on(Step::Op, slot).near(&[op]),
        Action::Test(_, slot, value) => Bytes::on(action.step(), slot).number(value),
    }
}

/// An `Access` step without its limits.
fn access(slot: u8, spaces: u32) -> Bytes {
    Bytes::on(Step::Access, slot).number(spaces)
}

/// The fused step for two actions, if the bytecode has one.
pub fn double(first: &Action, second: &Action) -> Option<Bytes> {
    match (first, second) {
        (&Action::Test(Key::Op, slot, CONSTANT), &Action::Test(Key::Bits, same, bits))
            if slot == same =>
        {
            Some(Bytes::on(Step::Constant, slot).number(bits))
        }
        (&Action::Test(Key::Op, slot, op), Action::Shared(step))
            if *step == Bytes::on(Step::Open, slot) =>
        {
            Some(Bytes::on(Step::OpenOp, slot).near(&[op]))
        }
        (&Action::Test(Key::Space, slot, space), Action::Shared(step)) => {
            let limits = step.0.strip_prefix(&access(slot, Spaces::NONE.0).0[..])?;
            Some(access(slot, 1 << space).append(limits))
        }
        _ => either(first, second, 0),
    }
}

/// A `TryEither`, if the actions are a swap and a test of the operation in one of its slots.
pub fn either(first: &Action, second: &Action, distance: usize) -> Option<Bytes> {
    let (&Action::Commute(pair), &Action::Test(Key::Op, slot, op)) = (first, second) else {
        return None;
    };
    let side = slot.checked_sub(pair).filter(|side| *side <= 1)?;
    Some(Bytes::on(Step::TryEither, pair).near(&[op, 2 * distance as u64 + u64::from(side)]))
}

pub fn switch(key: Key, slot: u8, cases: &[(u64, u64)]) -> Bytes {
    if let Some(few) = few_cases(key, cases) {
        let step = match key {
            Key::Op => Step::SwitchOp,
            Key::Space => Step::SwitchSpace,
            _ => Step::SwitchType,
        };
        return Bytes::on(step, slot).append(&few.0);
    }
    let (keys, distances): (Vec<_>, Vec<_>) = cases.iter().copied().unzip();
    let [key_width, distance_width] =
        [&keys, &distances].map(|all| width_of(all.iter().copied().max().unwrap_or(0)));
    let head = Bytes::on(Step::Bisect, slot)
        .byte(key as u8)
        .index(cases.len());
    let code = head.byte((distance_width << 4 | key_width) as u8);
    let code = keys
        .into_iter()
        .fold(code, |code, key| code.fixed(key, key_width));
    (distances.into_iter()).fold(code, |code, distance| code.fixed(distance, distance_width))
}

/// Encodes the cases for a linear scan, if they fit. The commonest types come first.
pub fn few_cases(key: Key, cases: &[(u64, u64)]) -> Option<Bytes> {
    let is_near = cases
        .iter()
        .all(|(_, distance)| *distance <= u16::MAX.into());
    if key == Key::Bits || cases.len() > MOST_SCANNED || !is_near {
        return None;
    }
    let is_common = |code| {
        key == Key::Type
            && [Type::I32, Type::F32]
                .iter()
                .any(|ty| code == u64::from(ty.code()))
    };
    let mut cases = cases.to_vec();
    cases.sort_by_key(|(code, _)| !is_common(*code));
    let count = Bytes::of(&[cases.len() as u8]);
    Some((cases.iter()).fold(count, |code, (key, distance)| {
        code.fixed(*key, 2).fixed(*distance, 2)
    }))
}
