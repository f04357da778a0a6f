//! Rejects the vISA that Intel's finalizer takes without an error, and then encodes as an illegal
//! instruction, as another one, or as a read of anything.
//!
//! It judges statements by vISA's own rules, whatever the pattern file claims of an instruction.

use dagsel_runtime::ir::NodeId;

use super::region::Region;
use super::statement::{Block, Piece, Statement};
use super::storage::{Kind, Origin, Storage};
use super::written::Written;

/// A processor, as the `Options` of the syntax describe it.
#[derive(Clone, Copy)]
pub struct Hardware<'a> {
    pub name: &'a str,
    pub has: &'a dyn Fn(&str) -> bool,
}

/// The option that an instruction needs.
const OPTIONS: [(&str, &str); 7] = [
    ("add3", "ternary"),
    ("bfn", "ternary"),
    ("lrp", "lrp"),
    ("rol", "rotate"),
    ("ror", "rotate"),
    ("dp4a", "dp4a"),
    ("dpas", "dpas"),
];

const TAKE_NOT: &str = "and or xor not";
const TAKE_SIGNS: &str = "add add3 asr avg cmp cos div exp frc inv log lrp mad madw max min mod mov \
                          mul mulh pow rndd rnde rndu rndz rsqrt sel shl shr sin sqrt";
const SATURATE: &str = "add add3 avg dp4a max min mod mov sel shl shr";
const SATURATE_FLOATS: &str = "cos div divm exp inv log lrp mad mul pow rndd rnde rndu rndz rsqrt \
                               sin sqrt sqrtm";

/// What is wrong, and the node of the statement unless it is the whole kernel's fault.
type Fault = (Option<NodeId>, String);

pub fn kernel(hardware: Hardware, storage: &Storage, blocks: &[Block]) -> Result<(), Fault> {
    // For each block, the variables that all forward edges to it have written.
    let mut arriving = vec![None; blocks.len() + 1];
    let is_given = storage
        .variables
        .iter()
        .map(|it| it.origin != Origin::Register);
    let mut written = Written::new(is_given.collect());
    arriving[0] = Some(written.meet(None));
    for (number, block) in blocks.iter().enumerate() {
        let mut is_reached = arriving[number].is_some();
        if let Some(set) = arriving[number] {
            written.enter(set);
        }
        for (node, statement) in block {
            let text = statement.show(storage);
            let line = Line::new(statement, &text);
            let checked = (line.check(hardware, storage)).and_then(|()| {
                record_writes(statement, storage, is_reached.then_some(&mut written))
            });
            checked.map_err(|fault| (Some(*node), format!("`{text}` is ill-formed: {fault}")))?;
            if let Some(target) = statement
                .target()
                .filter(|it| is_reached && it.index() > number)
            {
                arriving[target.index()] = Some(written.meet(arriving[target.index()]));
            }
            if !line.is_predicated && ["goto", "jmp", "ret"].contains(&line.mnemonic) {
                is_reached = false;
            }
        }
        if is_reached {
            arriving[number + 1] = Some(written.meet(arriving[number + 1]));
        }
    }
    let last = blocks.iter().flatten().last();
    match last.is_some_and(|(_, it)| Line::new(it, &it.show(storage)).mnemonic == "ret") {
        true => Ok(()),
        false => Err((None, "the vISA does not end in `ret`".into())),
    }
}

/// `written` is absent where control never comes.
fn record_writes(
    statement: &Statement,
    storage: &Storage,
    written: Option<&mut Written>,
) -> Result<(), String> {
    let Some(written) = written else {
        return Ok(());
    };
    let mut reads = statement.variables().filter(|(_, is_written)| !is_written);
    if let Some((variable, _)) = reads.find(|(it, _)| !written.has(it.index())) {
        return Err(format!("`{}` may have no value", storage[variable].name));
    }
    for (variable, _) in statement.variables() {
        written.insert(variable.index());
    }
    Ok(())
}

struct Line<'a> {
    statement: &'a Statement,
    text: &'a str,
    is_predicated: bool,
    /// Without what follows a dot.
    mnemonic: &'a str,
    saturates: bool,
}

impl<'a> Line<'a> {
    fn new(statement: &'a Statement, text: &'a str) -> Line<'a> {
        let is_predicated = text.starts_with('(');
        let head = text.split(' ').nth(is_predicated.into()).unwrap_or("");
        Line {
            statement,
            text,
            is_predicated,
            mnemonic: head.split('.').next().unwrap_or(head),
            saturates: head.ends_with(".sat"),
        }
    }

    fn is_among(&self, mnemonics: &str) -> bool {
        mnemonics.split(' ').any(|it| it == self.mnemonic)
    }

    fn regions(&self) -> impl Iterator<Item = Region> {
        self.statement.0.iter().filter_map(|piece| match piece {
            Piece::Source(region) | Piece::Destination(region) => Some(*region),
            _ => None,
        })
    }

    fn check(&self, hardware: Hardware, storage: &Storage) -> Result<(), String> {
        self.check_features(hardware)?;
        self.check_modifiers()?;
        if self.mnemonic == "movs" && self.regions().any(|it| it.element.bytes != 4) {
            return Err("`movs` reads a whole dword".into());
        }
        if self.mnemonic == "sel" && !self.is_predicated {
            return Err("`sel` needs a predicate".into());
        }
        (self.statement.0.iter()).try_for_each(|piece| self.check_lanes(piece, storage))
    }

    fn check_features(&self, hardware: Hardware) -> Result<(), String> {
        let (name, mnemonic) = (hardware.name, self.mnemonic);
        let needed = OPTIONS.iter().find(|it| it.0 == mnemonic).map(|it| it.1);
        let needed = needed.or(mnemonic.starts_with("lsc_").then_some("lsc"));
        if needed.is_some_and(|option| !(hardware.has)(option)) {
            return Err(format!("{name} has no `{mnemonic}`"));
        }
        let mut wide = self
            .regions()
            .map(|it| it.element)
            .filter(|it| it.bytes == 8);
        match wide.find(|it| !(hardware.has)(if it.is_float() { "fp64" } else { "int64" })) {
            Some(element) => Err(format!("{name} does not compute with `{}`", element.name)),
            None => Ok(()),
        }
    }

    fn check_modifiers(&self) -> Result<(), String> {
        let mnemonic = self.mnemonic;
        for modifier in ["(~)", "(-)", "(abs)", "(-abs)"] {
            let takers = if modifier == "(~)" {
                TAKE_NOT
            } else {
                TAKE_SIGNS
            };
            if self.text.contains(modifier) && !self.is_among(takers) {
                return Err(format!("`{mnemonic}` takes no `{modifier}`"));
            }
        }
        let is_float = self.regions().all(|it| it.element.is_float());
        match self.is_among(SATURATE) || (is_float && self.is_among(SATURATE_FLOATS)) {
            false if self.saturates => Err(format!("`{mnemonic}` cannot saturate these types")),
            _ => Ok(()),
        }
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
        let Some(exec) = self.statement.exec() else {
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
                let end = region.offset + last * region.stride + region.element.bytes;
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
