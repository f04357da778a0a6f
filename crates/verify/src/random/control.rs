//! Random statements: branches, switches, counted loops, early returns and calls.

use dagsel_runtime::ir::{BlockId, GlobalId, NewNode, NodeId, Op, Type};

use super::generator::Generator;

impl Generator<'_> {
    /// About `count` statements, after which every value that they made has a user.
    pub fn statements(&mut self, count: usize, depth: u32) {
        let first = self.values.len();
        for _ in 0..count {
            match self.random.u8(..24) {
                0 | 1 if depth > 0 => self.branch(depth - 1, true),
                2 if depth > 0 => self.repeat(depth - 1),
                3 => _ = self.call(),
                4 if depth > 0 => self.exclusive_branches(depth - 1),
                5..10 => _ = self.access_memory(),
                _ => self.compute(),
            }
        }
        for index in first..self.values.len() {
            if self.builder.function()[self.values[index]].uses == 0 || self.one_in(4) {
                self.show(self.values[index]);
            }
        }
    }

    pub fn leave(&mut self) {
        let types = self.builder.function().signature.results.clone();
        let results: Vec<_> = types.into_iter().map(|ty| self.operand(ty)).collect();
        self.builder.node(Op::RET, Type::VOID, &results);
    }

    fn call(&mut self) -> Option<()> {
        let (symbol, callee) = self
            .random
            .choice(self.module.functions.iter().enumerate())?;
        let mut arguments = vec![self.results.0, self.regions[0].1];
        arguments.extend(
            callee
                .signature
                .parts()
                .skip(2)
                .map(|(_, part)| self.operand(part.ty)),
        );
        let mut globals = self.module.globals.iter();
        if let Some(taken) = globals.position(|it| it.name == callee.signature.name) {
            let (ty, taken) = (self.options.pointer, GlobalId::new(taken));
            arguments.insert(0, self.builder.global_address(ty, taken));
        }
        let results = &callee.signature.results;
        let first = results.first().copied().unwrap_or(Type::VOID);
        let call = self.builder.add(
            NewNode::new(Op::CALL, first).payload(symbol as u64),
            &arguments,
        );
        for (index, ty) in (0..).zip(results) {
            let result = NewNode::new(Op::RESULT, *ty).payload(index);
            self.values.push(if index == 0 {
                call
            } else {
                self.builder.add(result, &[call])
            });
        }
        Some(())
    }

    /// Ends the block with a branch that names each of `arms`.
    fn fork(&mut self, arms: &[BlockId]) {
        let targets: Vec<_> = arms.iter().map(|arm| self.builder.target(*arm)).collect();
        if let [yes, no] = targets[..] {
            let condition = self.operand(Type::I1);
            self.builder
                .node(Op::BRCOND, Type::VOID, &[condition, yes, no]);
            return;
        }
        let (first, index) = (self.random.u32(..20), self.index(8));
        let mut operands = vec![self.with_constant(Op::ADD, index, first.into()), targets[0]];
        for case in 0..targets.len() + 3 {
            if case < targets.len() || self.random.bool() {
                let target = targets.get(case).or(self.random.choice(&targets));
                operands.push(
                    self.builder
                        .constant(Type::I32, u128::from(first) + case as u128),
                );
                operands.extend(target);
            }
        }
        self.builder.node(Op::SWITCH, Type::VOID, &operands);
    }

    /// Arms that meet again, with phis. Sometimes the first arm is only an edge.
    fn branch(&mut self, depth: u32, may_have_effects: bool) {
        let is_switch = self.one_in(3) && !self.options.excluded.contains(&Op::SWITCH);
        let count = if is_switch {
            self.random.usize(3..6)
        } else {
            2
        };
        let arms: Vec<_> = (0..count).map(|_| self.builder.new_block()).collect();
        let types = [self.any_type(), self.any_type()];
        let (mut join, mut edges) = (arms[0], Vec::new());
        if self.one_in(3) {
            edges.push((
                self.builder.current_block(),
                types.map(|ty| self.operand(ty)),
            ));
        } else {
            join = self.builder.new_block();
        }
        self.fork(&arms);
        let (visible, has_effects) = (self.values.len(), may_have_effects && self.random.bool());
        for arm in arms.into_iter().filter(|arm| *arm != join) {
            self.builder.start_block(arm);
            match has_effects {
                true => self.statements(3, depth),
                false if depth > 0 && self.one_in(3) => self.branch(depth - 1, false),
                false => self.compute(),
            }
            if has_effects && !edges.is_empty() && self.one_in(12) {
                self.leave();
            } else {
                edges.push((
                    self.builder.current_block(),
                    types.map(|ty| self.operand(ty)),
                ));
                self.builder.jump(join);
            }
            self.values.truncate(visible);
        }
        self.builder.start_block(join);
        for (index, ty) in types.into_iter().enumerate() {
            let phi = self.builder.phi(ty);
            self.builder.set_phi_inputs(
                phi,
                edges.iter().map(|(from, values)| (*from, values[index])),
            );
            self.values.push(phi);
        }
    }

    /// Two consecutive `if`s of which a flag lets exactly one run, which is how structurizers write
    /// `if`/`else`.
    fn exclusive_branches(&mut self, depth: u32) {
        let (ty, mut visible) = (self.any_type(), self.values.len());
        let (mut condition, mut carried) = (self.operand(Type::I1), self.operand(ty));
        for _ in 0..2 {
            let (before, [arm, after]) = (
                self.builder.current_block(),
                [(); 2].map(|()| self.builder.new_block()),
            );
            let skipped = [self.builder.constant(Type::I1, 1), carried];
            self.builder.branch(condition, arm, after);
            self.builder.start_block(arm);
            self.values.push(carried);
            self.statements(2, depth);
            let taken = [self.builder.constant(Type::I1, 0), self.operand(ty)];
            let last = self.builder.current_block();
            self.builder.jump(after);
            self.values.truncate(visible);
            self.builder.start_block(after);
            [condition, carried] = [0, 1].map(|index| {
                let phi = self.builder.phi(self.type_of(taken[index]));
                self.builder
                    .set_phi_inputs(phi, [(before, skipped[index]), (last, taken[index])]);
                phi
            });
            // Sometimes the first phi is still wanted after the second branch.
            if self.one_in(4) {
                self.values.push(carried);
                visible += 1;
            }
        }
        self.values.push(carried);
    }

    /// A loop that runs up to four times.
    fn repeat(&mut self, depth: u32) {
        let (before, body, after) = (
            self.builder.current_block(),
            self.builder.new_block(),
            self.builder.new_block(),
        );
        let ty = self.any_type();
        let starts: [NodeId; 3] = [self.index(3), self.operand(ty), self.operand(ty)];
        self.builder.jump(body);
        self.builder.start_block(body);
        let phis = starts.map(|start| self.builder.phi(self.type_of(start)));
        self.values.extend(phis);
        self.statements(4, depth);
        // One phi feeds the other, which catches a lowering that copies phis in sequence rather
        // than in parallel.
        let nexts = [
            self.with_constant(Op::SUB, phis[0], 1),
            self.operand(ty),
            phis[1],
        ];
        let goes_on = self.with_constant(Op::SETNE, phis[0], 0);
        self.builder.branch(goes_on, body, after);
        let latch = self.builder.current_block();
        for ((phi, start), next) in phis.into_iter().zip(starts).zip(nexts) {
            self.builder
                .set_phi_inputs(phi, [(before, start), (latch, next)]);
        }
        self.builder.start_block(after);
    }
}
