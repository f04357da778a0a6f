//! Builds a function from the lines of its body.
//!
//! A value is defined above its users, phis aside. A phi's constant is made in the predecessor
//! that it comes from, so the whole body is read before anything is built.

use alloc::format;
use alloc::vec::Vec;

use super::lexer::{Kind, Parsed, Token, Tokens};
use super::literal;
use super::scope::{Names, Scope};
use super::statement::{Operand, Statement, statement};
use crate::ir::{
    Access, BlockId, Builder, Function, NewNode, NodeId, Op, OpClass, Signature, StackSlot, Type,
    check_node,
};

struct Body<'a> {
    builder: Builder,
    values: Names<'a, NodeId>,
    labels: Names<'a, BlockId>,
}

/// Reads from `{` to `}`. `start` is the first token of the signature.
pub(super) fn function<'a>(
    tokens: &mut Tokens<'a>,
    scope: &mut Scope<'a>,
    signature: Signature,
    start: Token<'a>,
) -> Parsed<Function> {
    let mut body = Body {
        builder: Builder::new(signature.clone()),
        values: Names::default(),
        labels: Names::default(),
    };
    let blocks = body.read_blocks(tokens, scope)?;

    // For each block, the phi inputs that it supplies: their type, text and place in `inputs`.
    let mut supplied = alloc::vec![Vec::new(); blocks.len()];
    let mut inputs = Vec::new();
    for phi in blocks.iter().flatten() {
        for (source, operand) in phi.sources.iter().zip(&phi.operands) {
            let source = body.label(*source)?;
            supplied[source.index()].push((phi.node.ty, *operand, inputs.len()));
            inputs.push((source, None));
        }
    }

    let mut phis = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        body.builder.start_block(BlockId::new(index));
        if index == 0 && block[0].node.op != Op::PHI {
            body.name_parameters(&signature, start)?;
        }
        for statement in block {
            body.builder.set_line(statement.operation.line);
            if statement.node.op.class() == OpClass::Terminator {
                for (ty, operand, place) in core::mem::take(&mut supplied[index]) {
                    if matches!(operand, Operand::Constant(..)) {
                        inputs[place].1 = Some(body.operand(operand, ty)?);
                    }
                }
            }
            let node = body.node(statement, &signature)?;
            if statement.node.op == Op::PHI {
                phis.push((node, statement));
            }
            if let Some(name) = statement.result
                && body.values.insert(name.name()?, node).is_some()
            {
                return Err(name.error(format!("`{}` is defined twice", name.text)));
            }
        }
    }
    let mut inputs = inputs.into_iter();
    for (phi, statement) in phis {
        let mut resolved = Vec::new();
        for (operand, (source, constant)) in statement.operands.iter().zip(&mut inputs) {
            let value = constant.map_or_else(|| body.operand(*operand, statement.node.ty), Ok)?;
            resolved.push((source, value));
        }
        body.builder.set_phi_inputs(phi, resolved);
    }
    Ok(body.builder.finish())
}

impl<'a> Body<'a> {
    /// Each block that it gives ends with a terminator.
    fn read_blocks(
        &mut self,
        tokens: &mut Tokens<'a>,
        scope: &mut Scope<'a>,
    ) -> Parsed<Vec<Vec<Statement<'a>>>> {
        let is_label = |tokens: &Tokens| tokens.ahead(1).text == ":";
        tokens.expect("{")?;
        tokens.end_line()?;
        while !is_label(tokens) && tokens.eat("slot") {
            tokens.expect("size")?;
            let (size, align) = (tokens.number()?, tokens.alignment()?.unwrap_or(1));
            self.builder.new_slot(StackSlot { size, align });
            tokens.end_line()?;
        }
        let mut blocks = Vec::new();
        while blocks.is_empty() || !tokens.eat("}") {
            let block = self.builder.new_block();
            if is_label(tokens) {
                let label = tokens.expect_kind(Kind::Word, "a label")?;
                if literal::is_number(label.text) {
                    return Err(label.error("a label cannot look like a number"));
                }
                if self.labels.insert(label.text.into(), block).is_some() {
                    return Err(label.error(format!("`{}` is defined twice", label.text)));
                }
                tokens.take();
                tokens.eat_kind(Kind::LineEnd);
            } else if !blocks.is_empty() {
                return Err(tokens
                    .peek()
                    .unexpected("a label or `}` after the terminator"));
            }
            let mut statements: Vec<Statement> = Vec::new();
            while (statements.last()).is_none_or(|last| last.node.op.class() != OpClass::Terminator)
            {
                if is_label(tokens) || tokens.peek().text == "}" {
                    let message = "the block above needs a terminator, such as `br` or `ret`";
                    return Err(tokens.peek().error(message));
                }
                statements.push(statement(tokens, scope)?);
            }
            blocks.push(statements);
        }
        tokens.end_line()?;
        Ok(blocks)
    }

    fn name_parameters(&mut self, signature: &Signature, start: Token) -> Parsed<()> {
        for (number, (index, part)) in (0..).zip(signature.parts()) {
            let parameter = &signature.parameters[index];
            if parameter.parts.len() == 1 && !parameter.name.is_empty() {
                let arg = NewNode::new(Op::ARG, part.ty).payload(number);
                let (name, node) = (&parameter.name, self.builder.add(arg, &[]));
                if self.values.insert(name.clone().into(), node).is_some() {
                    return Err(start.error(format!("two parameters are named `%{name}`")));
                }
            }
        }
        Ok(())
    }

    fn node(&mut self, statement: &Statement<'a>, signature: &Signature) -> Parsed<NodeId> {
        let mut node = statement.node;
        match (node.op, &statement.operands[..]) {
            (Op::PHI, _) => return Ok(self.builder.phi(node.ty)),
            (Op::CONSTANT, &[constant @ Operand::Constant(None, _)]) => {
                return self.operand(constant, node.ty);
            }
            (Op::CONSTANT, _) => {
                return Err(statement.operation.error("`constant` takes one number"));
            }
            _ => {}
        }
        let sibling = statement.operands.iter().find_map(|operand| match operand {
            Operand::Value(name) => Some(self.value(*name)),
            _ => None,
        });
        let sibling = sibling
            .transpose()?
            .map(|value| self.builder.function()[value].ty);
        let mut operands = Vec::new();
        for (index, operand) in statement.operands.iter().enumerate() {
            let implied = literal::implied_type(signature, node, index, sibling);
            operands.push(self.operand(*operand, implied)?);
        }
        let function = self.builder.function();
        let first = operands
            .first()
            .map_or(Type::VOID, |first| function[*first].ty);
        let implied = literal::implied_alignment(node, first);
        let aligned = |&(access, align): &(Access, Option<u64>)| Access {
            align_log2: align.unwrap_or(implied).ilog2() as u8,
            ..access
        };
        match &statement.accesses[..] {
            [access] => node = node.access(aligned(access)),
            [to, from] => node.payload = Access::copy_payload(aligned(to), aligned(from)),
            _ => {}
        }
        // The builder would fold a node of constants before the verifier saw its types.
        check_node(function, node, &operands)
            .map_err(|message| statement.operation.error(message))?;
        Ok(self.builder.add(node, &operands))
    }

    fn operand(&mut self, operand: Operand<'a>, implied: Type) -> Parsed<NodeId> {
        match operand {
            Operand::Value(name) => self.value(name),
            Operand::Label(label) => Ok(self.builder.target(self.label(label)?)),
            Operand::Constant(ty, word) => {
                let ty = ty.unwrap_or(implied);
                let bits = literal::read(word.text, ty);
                let fault = || word.error(format!("`{}` is not a value of type {ty}", word.text));
                Ok(self.builder.constant(ty, bits.ok_or_else(fault)?))
            }
        }
    }

    fn value(&self, name: Token<'a>) -> Parsed<NodeId> {
        let found = self.values.get(&name.name()?).copied();
        found.ok_or_else(|| name.error(format!("`{}` is not defined above", name.text)))
    }

    fn label(&self, label: Token<'a>) -> Parsed<BlockId> {
        let found = self.labels.get(label.text).copied();
        found.ok_or_else(|| label.error(format!("there is no block `{}`", label.text)))
    }
}
