//! Rejects the vISA that Intel's finalizer takes without an error, and then encodes as an illegal
//! instruction, as another one, or as a read of anything.
//!
//! It judges statements by vISA's own rules, whatever the pattern file claims of an instruction.

use dagsel_runtime::ir::{BlockId, NodeId};
use dagsel_runtime::machine::MachineFunction;

use super::statement::{Piece, Statement};
use super::storage::{Kind, Origin, Storage};
use super::written::{Set, Written};

/// A processor, as the `Options` of the syntax describe it.
#[derive(Clone, Copy)]
pub struct Hardware<'a> {
    pub name: &'a str,
    pub has: &'a dyn Fn(&str) -> bool,
}

/// The option that an instruction needs.
fn needed_option(mnemonic: &str) -> Option<&str> {
    match mnemonic {
        "add3" | "bfn" => Some("ternary"),
        "rol" | "ror" => Some("rotate"),
        "lrp" | "dp4a" | "dpas" => Some(mnemonic),
        _ => mnemonic.starts_with("lsc_").then_some("lsc"),
    }
}

const NOT: &[&str] = &["(~)"];
const SIGNS: &[&str] = &["(-)", "(abs)", "(-abs)"];
const ALL_MODIFIERS: &[&str] = &["(~)", "(-)", "(abs)", "(-abs)"];

#[derive(Clone, Copy)]
enum Saturates {
    Never,
    Floats,
    Always,
}

/// The source modifiers that an instruction does not take, and the results that it can saturate.
fn limits(mnemonic: &str) -> (&'static [&'static str], Saturates) {
    match mnemonic {
        "add" | "add3" | "avg" | "max" | "min" | "mod" | "mov" | "sel" | "shl" | "shr" => {
            (NOT, Saturates::Always)
        }
        "cos" | "div" | "exp" | "inv" | "log" | "lrp" | "mad" | "mul" | "pow" | "rndd" | "rnde"
        | "rndu" | "rndz" | "rsqrt" | "sin" | "sqrt" => (NOT, Saturates::Floats),
        "asr" | "cmp" | "frc" | "madw" | "mulh" => (NOT, Saturates::Never),
        "and" | "or" | "xor" | "not" => (SIGNS, Saturates::Never),
        "dp4a" => (ALL_MODIFIERS, Saturates::Always),
        "divm" | "sqrtm" => (ALL_MODIFIERS, Saturates::Floats),
        _ => (ALL_MODIFIERS, Saturates::Never),
    }
}

/// What is wrong, and the node of the statement unless it is the whole kernel's fault.
pub type Fault = (Option<NodeId>, String);

/// Takes the statements of a kernel in order, and keeps the first fault.
pub struct Checker<'a> {
    hardware: Hardware<'a>,
    /// The registers that have a value here. Other variables always have one.
    written: Written,
    /// For each block, the registers that all forward edges to it have written.
    arriving: Vec<Option<Set>>,
    block: BlockId,
    is_reached: bool,
    ends_in_ret: bool,
    fault: Option<Fault>,
}

impl<'a> Checker<'a> {
    pub fn new(hardware: Hardware<'a>, code: &MachineFunction) -> Self {
        Checker {
            hardware,
            written: Written::new(code.register_count()),
            arriving: vec![None; code.blocks().len()],
            block: BlockId(0),
            is_reached: true,
            ends_in_ret: false,
            fault: None,
        }
    }

    pub fn start_block(&mut self, block: BlockId) {
        self.arrive_at(block);
        let arriving = self.arriving[block.index()];
        (self.block, self.is_reached) = (block, arriving.is_some());
        if let Some(set) = arriving {
            self.written.enter(set);
        }
    }

    pub fn check(&mut self, node: NodeId, statement: &Statement, text: &str, storage: &Storage) {
        let line = Line::new(statement, text);
        let checked = line.check(self.hardware, storage);
        if let Err(fault) = checked.and_then(|()| self.record_writes(statement, storage)) {
            let describe = || (Some(node), format!("`{text}` is ill-formed: {fault}"));
            self.fault.get_or_insert_with(describe);
        }
        if let Some(target) = statement.target.filter(|it| *it > self.block) {
            self.arrive_at(target);
        }
        self.is_reached &= line.is_predicated || !matches!(line.mnemonic, "goto" | "jmp" | "ret");
        self.ends_in_ret = line.mnemonic == "ret";
    }

    pub fn verdict(&self) -> Result<(), Fault> {
        match &self.fault {
            Some(fault) => Err(fault.clone()),
            None if self.ends_in_ret => Ok(()),
            None => Err((None, "the vISA does not end in `ret`".into())),
        }
    }

    fn arrive_at(&mut self, block: BlockId) {
        if self.is_reached {
            let arriving = &mut self.arriving[block.index()];
            *arriving = Some(self.written.meet(*arriving));
        }
    }

    fn record_writes(&mut self, statement: &Statement, storage: &Storage) -> Result<(), String> {
        if !self.is_reached {
            return Ok(());
        }
        for (variable, _) in statement.variables().filter(|(_, is_written)| !is_written) {
            if let Origin::Register(register) = storage[variable].origin
                && !self.written.has(register.index())
            {
                return Err(format!("`{}` may have no value", storage[variable].name));
            }
        }
        for (variable, _) in statement.variables().filter(|(_, is_written)| *is_written) {
            if let Origin::Register(register) = storage[variable].origin {
                self.written.insert(register.index());
            }
        }
        Ok(())
    }
}

struct Line<'a> {
    statement: &'a Statement<'a>,
    text: &'a str,
    is_predicated: bool,
    /// Without what follows a dot.
    mnemonic: &'a str,
    saturates: bool,
}

/// The text before the first `end`, or all of it.
fn before(text: &str, end: u8) -> &str {
    (text.bytes().position(|it| it == end)).map_or(text, |length| &text[..length])
}

impl<'a> Line<'a> {
    fn new(statement: &'a Statement, text: &'a str) -> Line<'a> {
        let is_predicated = text.starts_with('(');
        let mut head = before(text, b' ');
        if is_predicated {
            head = before(text.get(head.len() + 1..).unwrap_or(""), b' ');
        }
        Line {
            statement,
            text,
            is_predicated,
            mnemonic: before(head, b'.'),
            saturates: head.ends_with(".sat"),
        }
    }

    fn check(&self, hardware: Hardware, storage: &Storage) -> Result<(), String> {
        self.check_features(hardware)?;
        self.check_modifiers()?;
        if self.mnemonic == "movs" && self.statement.regions().any(|it| it.element.bytes() != 4) {
            return Err("`movs` reads a whole dword".into());
        }
        if self.mnemonic == "sel" && !self.is_predicated {
            return Err("`sel` needs a predicate".into());
        }
        (self.statement.pieces.iter()).try_for_each(|piece| self.check_lanes(piece, storage))
    }

    fn check_features(&self, hardware: Hardware) -> Result<(), String> {
        let (name, mnemonic) = (hardware.name, self.mnemonic);
        if needed_option(mnemonic).is_some_and(|option| !(hardware.has)(option)) {
            return Err(format!("{name} has no `{mnemonic}`"));
        }
        let elements = self.statement.regions().map(|it| it.element);
        let mut wide = elements.filter(|it| it.bytes() == 8);
        match wide.find(|it| !(hardware.has)(if it.is_float() { "fp64" } else { "int64" })) {
            Some(element) => Err(format!("{name} does not compute with `{}`", element.name())),
            None => Ok(()),
        }
    }

    fn check_modifiers(&self) -> Result<(), String> {
        let mnemonic = self.mnemonic;
        let (refused, saturates) = limits(mnemonic);
        if let Some(modifier) = refused.iter().find(|it| self.text.contains(**it)) {
            return Err(format!("`{mnemonic}` takes no `{modifier}`"));
        }
        let can_saturate = || match saturates {
            Saturates::Never => false,
            Saturates::Floats => self.statement.regions().all(|it| it.element.is_float()),
            Saturates::Always => true,
        };
        if self.saturates && !can_saturate() {
            return Err(format!("`{mnemonic}` cannot saturate these types"));
        }
        Ok(())
    }

    fn check_lanes(&self, piece: &Piece, storage: &Storage) -> Result<(), String> {
        let (variable, region) = match *piece {
            Piece::Source(region) | Piece::Destination(region) => (region.variable, Some(region)),
            Piece::Name { variable, .. } if storage[variable].kind == Kind::Flag => {
                (variable, None)
            }
            _ => return Ok(()),
        };
        let name = &storage[variable].name;
        let Some(exec) = self.statement.exec else {
            return Err(format!(
                "without `{{exec}}`, nothing says that `{name}` has the lanes"
            ));
        };
        let fault = match (piece, region, storage[variable].kind) {
            (Piece::Name { is_written, .. }, ..) if *is_written && exec.count == 1 => {
                "gets too few bits for a predicate"
            }
            (_, Some(region), Kind::General { bytes }) => {
                let last = exec.count.saturating_sub(region.sharing);
                let end = region.offset + last * region.stride + region.element.bytes();
                match (exec.count, region.stride) {
                    _ if end > bytes => "ends before the region does",
                    (1, 1..) => "differs from lane to lane, but only one is computed",
                    (2.., 0) if matches!(piece, Piece::Destination(_)) => "has room for one lane",
                    _ => return Ok(()),
                }
            }
            (_, Some(_), _) => "is no general register",
            _ => return Ok(()),
        };
        Err(format!("`{name}` {fault}"))
    }
}
