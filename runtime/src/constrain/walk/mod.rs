//! Walks the unsettled instructions in order, and brings each operand into the class of its field.
//! The other instructions keep their operands where they are.

mod bus;
mod copies;
mod pinned;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;
use core::ops::Range;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::classes::{Value, ends_block, is_call};
use super::dead;
use super::needs::{KnownNeeds, has};
use super::routes::Routes;
use crate::description::{ClassId, Description, InstructionId, Pass, RegisterId};
use crate::graph::Graph;
use crate::ir::{Effects, NodeId, Op, OpClass, Type};
use crate::machine::{
    MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister, phi_edges,
};

/// The most instructions that are repeated for one operand, as for a chain of carries.
const MOST_REPEATED: u32 = 32;

type Fallible<T> = Result<T, String>;

struct Walk<'a, G> {
    routes: Routes<'a>,
    description: &'a Description,
    graph: &'a G,
    known: &'a mut KnownNeeds,
    /// It has given its registers to `new`.
    old: &'a MachineFunction,
    values: Vec<Value>,
    /// Its operands will follow those of `old`.
    new: MachineFunction,
    /// The register that stands for an old one: an equal result or a saved copy.
    homes: HashMap<VirtualRegister, VirtualRegister, FxBuildHasher>,
    /// The value that each pinned register has at this point.
    holders: Vec<(RegisterId, Operand)>,
    /// Conditions of this block with one use, and whether an unused one has been written since.
    conditions: Vec<(VirtualRegister, bool)>,
    /// The results of this block's pure instructions that have several.
    shared: HashMap<(Opcode, u64, &'a [Operand]), &'a [Operand], FxBuildHasher>,
    /// The copies between banks that this block has made of a value, for each class.
    crossed: HashMap<(VirtualRegister, ClassId), Operand, FxBuildHasher>,
    live_ins: Vec<(RegisterId, VirtualRegister)>,
    /// The copies into argument registers, which wait for their call or the end of their block.
    waiting: Vec<(MachineInstruction, Operand, Operand)>,
    /// Lists that serve again.
    spare: Vec<Operand>,
    riders: Vec<Operand>,
    repeats_left: u32,
    may_have_dead: bool,
}

pub(super) fn run<G: Graph>(
    routes: Routes,
    known: &mut KnownNeeds,
    graph: &G,
    mut old: MachineFunction,
    values: Vec<Value>,
    unsettled: &[usize],
) -> Result<MachineFunction, (NodeId, String)> {
    let mut register_classes = Vec::with_capacity(values.len() + unsettled.len());
    register_classes.extend(values.iter().map(|it| it.class));
    if unsettled.is_empty() {
        old.register_classes = register_classes;
        return Ok(old);
    }
    let new = MachineFunction {
        instructions: Vec::with_capacity(old.instructions.len() + 2 * unsettled.len()),
        operands: Vec::with_capacity(8 * unsettled.len()),
        block_starts: Vec::with_capacity(old.block_starts.len()),
        register_types: take(&mut old.register_types),
        register_classes,
        lanes: old.lanes.take(),
    };
    let mut walk = Walk {
        routes,
        description: routes.description,
        graph,
        known,
        old: &old,
        homes: HashMap::default(),
        values,
        new,
        holders: Vec::new(),
        conditions: Vec::new(),
        shared: HashMap::default(),
        crossed: HashMap::default(),
        live_ins: Vec::new(),
        waiting: Vec::new(),
        spare: Vec::new(),
        riders: Vec::new(),
        repeats_left: 0,
        may_have_dead: false,
    };
    let phi_inputs = walk.function(unsettled)?;
    let (mut new, may_have_dead) = (take(&mut walk.new), walk.may_have_dead);
    drop(walk);
    for (position, input) in phi_inputs {
        old.operands[position] = input;
    }
    old.operands.append(&mut new.operands);
    new.operands = old.operands;
    if may_have_dead {
        dead::remove(routes.description, graph, &mut new);
    }
    Ok(new)
}

impl<'a, G: Graph> Walk<'a, G> {
    /// Returns the new inputs of the phis, each after its position among the old operands.
    fn function(&mut self, unsettled: &[usize]) -> Result<Vec<(usize, Operand)>, (NodeId, String)> {
        let old = self.old;
        let instructions = || unsettled.iter().map(|index| &old.instructions[*index]);
        // Each input of a phi, by the block that gives it, with its position among the inputs.
        let mut edges = Vec::new();
        for phi in instructions().filter(|it| it.opcode == Opcode::Generic(Op::PHI)) {
            let sources = phi_edges(old.inputs(phi)).enumerate();
            edges.extend(sources.map(|(index, (_, from))| (from, phi, 2 * index)));
        }
        edges.sort_by_key(|edge| edge.0);
        let (mut edges, mut indices) = (edges.iter().peekable(), unsettled.iter().peekable());
        let (mut phi_inputs, mut last) = (Vec::new(), Vec::new());
        for block in old.blocks() {
            self.start_block();
            if block.index() == 0 {
                instructions().for_each(|it| self.save_live_ins(it));
            }
            let Range { mut start, end } = old.block_range(block);
            while let Some(&index) = indices.next_if(|index| **index < end) {
                self.new
                    .instructions
                    .extend(&old.instructions[start..index]);
                start = index + 1;
                let it = &old.instructions[index];
                match ends_block(self.description, self.graph.op(it.node)) {
                    true => last.push(it),
                    false => self.instruction(it).map_err(|why| (it.node, why))?,
                }
            }
            self.new.instructions.extend(&old.instructions[start..end]);
            while let Some(&(_, phi, position)) = edges.next_if(|edge| edge.0 == block.index()) {
                let input = (self.phi_input(phi, position)).map_err(|why| (phi.node, why))?;
                phi_inputs.push((phi.first_operand as usize + 1 + position, input));
            }
            for it in last.drain(..) {
                self.instruction(it).map_err(|why| (it.node, why))?;
            }
        }
        Ok(phi_inputs)
    }

    fn start_block(&mut self) {
        self.new.start_block();
        self.holders.clear();
        self.conditions.clear();
        if !self.shared.is_empty() {
            self.shared = HashMap::default();
        }
        if !self.crossed.is_empty() {
            self.crossed = HashMap::default();
        }
    }

    /// Copies the registers that an instruction reads and that have their values only on entry.
    fn save_live_ins(&mut self, instruction: &MachineInstruction) {
        for input in self.old.inputs(instruction) {
            if let Operand::Physical(register) = *input
                && self.description[register].is_live_in
                && self.live_ins.iter().all(|it| it.0 != register)
            {
                let ty = self.description[register].ty;
                let copy = self.new_register(ty, self.routes.class_around(register, ty));
                self.plain_copy(instruction.node, Operand::Virtual(copy), *input);
                self.live_ins.push((register, copy));
            }
        }
    }

    fn push(&mut self, head: MachineInstruction, results: &[Operand], inputs: &[Operand]) {
        self.new.push(head, results, inputs);
        if let Some(pushed) = self.new.instructions.last_mut() {
            pushed.first_operand += self.old.operands.len() as u32;
        }
    }

    fn phi_input(&mut self, phi: &MachineInstruction, position: usize) -> Fallible<Operand> {
        let (input, result) = (self.old.inputs(phi)[position], self.old.results(phi)[0]);
        self.repeats_left = MOST_REPEATED;
        // A phi that is printed in a target's syntax takes only virtual registers.
        let is_printed = !self.description.machine.syntaxes.is_empty()
            && !self.description.has_pass(Pass::RemovePhis);
        match (self.class_of(result), self.resolve(input)) {
            (Some(class), Operand::Physical(_)) if is_printed => self.copy(phi.node, input, class),
            (Some(class), _) => self.read(phi.node, input, class),
            (None, input) => Ok(input),
        }
    }

    fn instruction(&mut self, instruction: &'a MachineInstruction) -> Fallible<()> {
        let (old, node) = (self.old, instruction.node);
        let (results, inputs) = old.results_and_inputs(instruction);
        self.repeats_left = MOST_REPEATED;
        let op = self.graph.op(node);
        let is_call = is_call(self.description, op);
        // In lock step, a return may have become a jump to the one exit.
        if is_call || op.class() == OpClass::Terminator {
            for (copy, register, value) in take(&mut self.waiting) {
                self.plain_copy(copy.node, register, value);
            }
        }
        match (instruction.opcode, results, inputs) {
            (Opcode::Target(id), [_, _, ..], _) if self.share(instruction, id) => {}
            (Opcode::Target(id), ..) => self.target(*instruction, id, results, inputs)?,
            (Opcode::Generic(Op::COPY), &[to @ Operand::Physical(register)], &[value]) => {
                let value = match self
                    .routes
                    .class_around(register, self.graph.ty(self.graph.operand(node, 0)))
                {
                    Some(class) => self.read(node, value, class)?,
                    None => value,
                };
                self.waiting.push((*instruction, to, value));
            }
            (Opcode::Generic(Op::PHI | Op::ARG), &[Operand::Virtual(result)], _)
                if self.new.register_class(result).is_none()
                    && let Some(class) = self.only_pinned_class(self.new.register_type(result)) =>
            {
                let (ty, class) = (
                    self.new.register_type(result),
                    &self.description[class].name,
                );
                return Err(format!(
                    "only {class} holds {ty}, and its one register cannot carry a value into a block; \
                     add a class of several registers that holds {ty}, and a `Copy` each way"
                ));
            }
            (Opcode::Generic(Op::PHI | Op::COPY), ..) => self.new.instructions.push(*instruction),
            (Opcode::Generic(_), ..) => {
                let inputs = inputs.iter().map(|it| self.anywhere(node, *it));
                let inputs = inputs.collect::<Fallible<Vec<_>>>()?;
                self.push(*instruction, results, &inputs);
            }
        }
        if is_call {
            self.holders.clear();
        }
        Ok(())
    }

    fn only_pinned_class(&self, ty: Type) -> Option<ClassId> {
        let mut classes = self.description.classes_of(self.routes.processor);
        let found = classes.find(|(_, it)| it.pinned().is_some() && it.types.contains(&ty));
        found
            .filter(|_| self.routes.homes(ty).next().is_none())
            .map(|it| it.0)
    }

    /// Uses the results of an equal instruction, if the block has had one.
    fn share(&mut self, instruction: &'a MachineInstruction, id: InstructionId) -> bool {
        if self.description[id].effects != Effects::Pure {
            return false;
        }
        let results = self.old.results(instruction);
        let key = (
            instruction.opcode,
            instruction.overridden,
            self.old.inputs(instruction),
        );
        let earlier = *self.shared.entry(key).or_insert(results);
        let pairs = results.iter().zip(earlier).filter_map(|pair| match pair {
            (Operand::Virtual(own), Operand::Virtual(earlier)) => Some((*own, *earlier)),
            _ => None,
        });
        let is_alike = |(a, b)| self.new.register_type(a) == self.new.register_type(b);
        if earlier == results || !pairs.clone().all(is_alike) {
            return false;
        }
        for (own, earlier) in pairs {
            self.set_home(own, self.home(earlier));
            let held = self
                .holders
                .iter()
                .find(|it| it.1 == Operand::Virtual(earlier));
            self.holders
                .extend(held.map(|it| (it.0, Operand::Virtual(own))));
            self.conditions.retain(|it| it.0 != earlier);
        }
        true
    }

    /// Emits an instruction. `results` are virtual registers, and `inputs` its stored operands.
    fn target(
        &mut self,
        head: MachineInstruction,
        id: InstructionId,
        results: &[Operand],
        inputs: &[Operand],
    ) -> Fallible<()> {
        let (description, node) = (self.description, head.node);
        let mut operands = take(&mut self.spare);
        operands.clear();
        let mut pinned = Vec::new();
        // A damaged table may give too many inputs. The verifier reports them.
        operands.extend_from_slice(inputs);
        let on_bus = self.board_bus(id, head.overridden, inputs);
        // Reading an input may emit other instructions, which borrow the needs too.
        let mut indices = 0..;
        while let needs = self.known.of(self.routes, id, head.overridden)
            && let Some(&(position, class)) = indices.next().and_then(|it| needs.inputs.get(it))
        {
            if let Some(operand @ (Operand::Virtual(_) | Operand::Physical(_))) =
                operands.get_mut(position)
            {
                *operand = match description[class].pinned() {
                    Some(register) => {
                        pinned.push((*operand, class, register));
                        Operand::Physical(register)
                    }
                    None if has(on_bus, position) => self.resolve(*operand),
                    None => self.read(node, *operand, class)?,
                };
            }
        }
        if !pinned.is_empty() {
            self.load_all(node, &pinned)?;
        }

        let count = operands.len();
        for register in &description[id].constraints.defs {
            self.clobber(*register);
        }
        for result in results {
            operands.push(match self.pinned_register(*result) {
                Some(register) => {
                    self.clobber(register);
                    self.holders.push((register, *result));
                    Operand::Physical(register)
                }
                None => *result,
            });
        }
        self.push(head, &operands[count..], &operands[..count]);
        self.spare = operands;
        let is_repeatable = description[id].effects == Effects::Pure && pinned.is_empty();
        (results.iter()).try_for_each(|it| self.after_definition(node, *it, is_repeatable))
    }

    fn clobber(&mut self, register: RegisterId) {
        (self.holders).retain(|(held, _)| !self.description.overlap(*held, register));
    }

    /// The register that stands for an old operand. A pinned value without a copy stays itself.
    #[inline]
    fn resolve(&self, operand: Operand) -> Operand {
        let found = match operand {
            Operand::Virtual(register) => self.homes.get(&register).copied(),
            Operand::Physical(register) => {
                (self.live_ins.iter().find(|it| it.0 == register)).map(|it| it.1)
            }
            _ => None,
        };
        found.map_or(operand, Operand::Virtual)
    }

    /// The unpinned register that has an old register's value, if there is one.
    fn home(&self, register: VirtualRegister) -> Option<VirtualRegister> {
        let is_pinned = self.pinned_register(Operand::Virtual(register)).is_some();
        (self.homes.get(&register).copied()).or((!is_pinned).then_some(register))
    }

    fn set_home(&mut self, register: VirtualRegister, home: Option<VirtualRegister>) {
        match home {
            Some(home) => self.homes.insert(register, home),
            None => self.homes.remove(&register),
        };
    }

    fn definition(&self, register: VirtualRegister) -> &'a MachineInstruction {
        &self.old.instructions[self.values[register.index()].definition as usize]
    }

    fn new_register(&mut self, ty: Type, class: Option<ClassId>) -> VirtualRegister {
        self.new.new_register_in(ty, class)
    }

    #[inline]
    fn class_of(&self, operand: Operand) -> Option<ClassId> {
        match operand {
            Operand::Virtual(register) => self.new.register_class(register),
            _ => None,
        }
    }

    fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Virtual(it) if it.index() < self.new.register_count() => {
                self.new.register_type(it)
            }
            Operand::Physical(register) => self.description[register].ty,
            _ => Type::VOID,
        }
    }

    fn class_name(&self, operand: Operand) -> &'a str {
        match (operand, self.class_of(operand)) {
            (Operand::Physical(register), _) => &self.description[register].name,
            (_, class) => class.map_or("no class", |it| &self.description[it].name),
        }
    }

    #[inline]
    fn pinned_register(&self, operand: Operand) -> Option<RegisterId> {
        self.description[self.class_of(operand)?].pinned()
    }
}
