//! Parses the top-level entities of a file.

use dagsel_runtime::ir::{Linkage, Type};

use super::attribute::{launch_bound, linkage};
use super::constant::float_bits;
use super::models::Models;
use super::parser::Parser;
use crate::ast::{Definition, ItemId, Operand, Value, Variable};
use crate::lexer::{Kind, Token};
use crate::{Result, error};

impl<'a> Parser<'a> {
    pub(super) fn item(&mut self) -> Result<()> {
        let token = self.peek();
        match (token.kind, token.word()) {
            (_, "define") => self.function_item(),
            (_, "declare") => self.declaration(),
            (_, "target") => self.target(),
            (_, "attributes") => self.attribute_group(),
            (Kind::Local, _) => self.type_definition(),
            (Kind::Global, _) => self.variable(),
            (Kind::Metadata, _) => self.metadata(),
            (_, "module") => {
                let message = "assembly outside functions is not supported";
                self.unit.linked_fault = Some(error(message, self.span_of(&token)));
                self.advance();
                self.skip_line()
            }
            (_, word) if self.at(b'^') || is_ignored(word) => {
                self.advance();
                self.skip_line()
            }
            _ => Err(self.expected("a definition or a declaration")),
        }
    }

    pub(super) fn define(
        &mut self,
        name: &Token<'a>,
        definition: Definition<'a>,
    ) -> Result<ItemId> {
        let (id, span) = (self.item_id(name), self.span_of(name));
        let item = &mut self.unit.items[id.index()];
        if !matches!(item.definition, Definition::Missing) {
            return Err(error(format!("`@{}` is defined twice", item.name), span));
        }
        item.definition = definition;
        Ok(id)
    }

    /// Skips to the `@name` of a function, and leaves it as the next token.
    pub(super) fn find_function_name(&mut self) -> Result<Token<'a>> {
        loop {
            let token = self.peek();
            if token.kind == Kind::Global {
                return Ok(token);
            } else if self.at_boundary() {
                return Err(self.expected("a function's name"));
            }
            self.skip_group_at(&token)?;
        }
    }

    fn declaration(&mut self) -> Result<()> {
        self.advance();
        let own_linkage = linkage(self.word()).unwrap_or_default();
        let name = self.find_function_name()?;
        let id = self.define(&name, Definition::Declaration)?;
        self.unit.items[id.index()].linkage = own_linkage;
        self.advance();
        if !self.at(b'(') {
            return Err(self.expected("`(`"));
        }
        self.skip_line()
    }

    fn target(&mut self) -> Result<()> {
        self.advance();
        let is_triple = self.eat_word("triple");
        if !is_triple {
            self.expect_word("datalayout")?;
        }
        self.expect(b'=')?;
        let string = self.expect_kind(Kind::String, "a string")?;
        let text = Some(string.text.to_owned()).filter(|text| !text.is_empty());
        if is_triple {
            self.unit.triple = text;
        } else {
            self.unit.data_layout = text.map(|text| (text, self.span_of(&string)));
        }
        Ok(())
    }

    fn type_definition(&mut self) -> Result<()> {
        let name = self.advance();
        self.expect(b'=')?;
        self.expect_word("type")?;
        if self.eat_word("opaque") {
            return Ok(());
        }
        let (named, body) = (self.named_type(&name), self.ty()?);
        // An earlier operation on this type may have another result type from now on.
        self.models = Models::default();
        if !self.unit.types.define(named, body) {
            return Err(error(
                format!("`%{}` is defined twice", name.text),
                self.span_of(&name),
            ));
        }
        Ok(())
    }

    fn variable(&mut self) -> Result<()> {
        let name = self.advance();
        self.expect(b'=')?;
        let (mut address_space, mut is_external, mut is_thread_local) = (0, false, false);
        let (mut own_linkage, mut for_linker) = (Linkage::Public, None);
        while !matches!(self.word(), "global" | "constant") {
            for_linker = self.for_linker(&self.peek()).or(for_linker);
            own_linkage = linkage(self.word()).unwrap_or(own_linkage);
            match self.word() {
                "addrspace" => address_space = self.address_space()?,
                "alias" | "ifunc" => {
                    let id = self.define(&name, Definition::Alias)?;
                    let alias = Some((self.word().to_owned(), self.next_span()));
                    let item = &mut self.unit.items[id.index()];
                    (item.linkage, item.for_linker) = (own_linkage, alias);
                    return self.skip_line();
                }
                word if let Some(token) = self.attribute() => {
                    is_thread_local |= word == "thread_local";
                    is_external |= matches!(word, "external" | "extern_weak");
                    self.skip_attribute(&token)?;
                }
                _ => return Err(self.expected("`global` or `constant`")),
            }
        }
        let is_constant = self.advance().text == "constant";
        let ty = self.ty()?;
        let initializer = if is_external {
            None
        } else {
            Some(self.operand(ty)?)
        };
        self.unit.has_constructors |= name.text == "llvm.global_ctors"
            && matches!(&initializer, Some(Operand { value: Value::Elements(all), .. }) if !all.is_empty());
        let mut align = None;
        while !self.at_line_end() {
            for_linker = self.for_linker(&self.peek()).or(for_linker);
            if self.eat_word("align") {
                align = Some(self.alignment()?);
            } else {
                self.skip_group()?;
            }
        }
        let span = self.span_of(&name);
        let variable = Variable {
            ty,
            address_space,
            is_constant,
            is_thread_local,
            align,
            initializer,
            span,
        };
        let id = self.define(&name, Definition::Variable(variable))?;
        let item = &mut self.unit.items[id.index()];
        (item.linkage, item.for_linker) = (own_linkage, for_linker);
        Ok(())
    }

    /// Parses a metadata definition. It keeps only the OpenCL version, and nodes like
    /// `!{float 2.5}`, `!{i32 16}` and `!{ptr @f, !"kernel", i32 1}`.
    fn metadata(&mut self) -> Result<()> {
        let name = self.advance().text;
        self.unit.is_opencl |= name == "opencl.ocl.version";
        self.expect(b'=')?;
        self.eat_word("distinct");
        if !self
            .expect_kind(Kind::Metadata, "a metadata node")?
            .text
            .is_empty()
        {
            return self.skip_line();
        }
        self.expect(b'{')?;
        if name == "opencl.ocl.version" && self.peek().kind == Kind::Metadata {
            self.unit.opencl_version = self.peek().text.parse().ok();
        }
        if self.eat_word("float")
            && let (Ok(number), Some(bits)) = (name.parse(), float_bits(self.word(), Type::F64))
        {
            self.unit
                .accuracies
                .insert(number, f64::from_bits(bits as u64));
        }
        while self.eat_word("i32")
            && let (Ok(number), Ok(count)) = (name.parse(), self.word().parse())
        {
            self.unit.counts.entry(number).or_default().push(count);
            self.advance();
            self.eat(b',');
        }
        let (mut function, mut names_abi) = (None, false);
        while !self.eat(b'}') {
            let token = self.peek();
            match (token.kind, token.text, function) {
                (Kind::Global, ..) => function = Some(token),
                (Kind::String, "target-abi", _) => names_abi = true,
                (Kind::String, abi, _) if names_abi => self.unit.abi = Some(abi.to_owned()),
                (Kind::String, "amdhsa_code_object_version", _) => {
                    self.advance();
                    self.eat(b',');
                    self.eat_word("i32");
                    self.unit.has_old_code_object =
                        self.word().parse().is_ok_and(|it: u32| it < 500);
                    continue;
                }
                (Kind::String, "kernel", Some(name)) => {
                    let id = self.item_id(&name);
                    self.unit.items[id.index()].is_annotated_kernel = true;
                }
                (Kind::String, key, Some(name)) => {
                    self.annotation(&name, key);
                    continue;
                }
                _ => {}
            }
            self.skip_group_at(&token)?;
        }
        Ok(())
    }

    /// The next token, a key of `!nvvm.annotations`. That of a size ends in its dimension.
    fn annotation(&mut self, function: &Token<'a>, key: &str) {
        self.advance();
        let mut dimensions = ['x', 'y', 'z'].into_iter().zip(0..);
        let sized = dimensions.find_map(|(letter, index)| Some((key.strip_suffix(letter)?, index)));
        let (key, dimension) = sized.unwrap_or((key, 0));
        if let Some(bound) = launch_bound(key.trim_end_matches('_'))
            && self.eat(b',')
            && self.eat_word("i32")
            && let Ok(value) = self.word().parse()
        {
            let id = self.item_id(function);
            let values = self.unit.items[id.index()].bounds.entry(bound).or_default();
            values.resize(values.len().max(dimension + 1), 1);
            values[dimension] = value;
        }
    }
}

/// Whether this word starts a line that says nothing about the code. `$name` is a comdat.
fn is_ignored(word: &str) -> bool {
    word.starts_with('$') || matches!(word, "source_filename" | "uselistorder" | "uselistorder_bb")
}
