//! Flags, linkage, calling conventions and attributes. Few of them matter to selection.

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::{Extension, Flags, FunctionKind, LaunchBound, Linkage, ShaderStage};

use super::constant::starts_constant;
use super::parser::Parser;
use super::types::starts_type;
use crate::ast::{Argument, ByValue, DenormalMode, Denormals, FunctionAttributes, Prefix};
use crate::flavour::Flavour;
use crate::lexer::{Kind, Token};
use crate::{Error, Result, error};

const FAST: Flags = Flags(
    Flags::NNAN.0
        | Flags::NINF.0
        | Flags::NSZ.0
        | Flags::ARCP.0
        | Flags::CONTRACT.0
        | Flags::AFN.0
        | Flags::REASSOC.0,
);

/// The largest alignment that LLVM allows.
const MAX_ALIGN: u64 = 1 << 32;

impl<'a> Parser<'a> {
    /// The flags after an opcode. A `getelementptr` that cannot wrap as a signed sum gets `nsw`.
    pub(super) fn flags(&mut self) -> Result<Flags> {
        let mut flags = Flags::NONE;
        loop {
            let word = self.word();
            flags |= match word {
                "nsw" | "inbounds" | "nusw" => Flags::NSW,
                "nuw" => Flags::NUW,
                "exact" => Flags::EXACT,
                "disjoint" => Flags::DISJOINT,
                "nneg" => Flags::NNEG,
                "nnan" => Flags::NNAN,
                "ninf" => Flags::NINF,
                "nsz" => Flags::NSZ,
                "arcp" => Flags::ARCP,
                "contract" => Flags::CONTRACT,
                "afn" => Flags::AFN,
                "reassoc" => Flags::REASSOC,
                "fast" => FAST,
                "samesign" => Flags::NONE,
                "inrange" => {
                    self.skip_attribute(&self.peek())?;
                    continue;
                }
                _ => return Ok(flags),
            };
            self.lexer.take(word.len());
        }
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<u64> {
        let start = self.lexer.start();
        let align: u64 = self.number()?;
        if !align.is_power_of_two() || align > MAX_ALIGN {
            let message = "an alignment must be a power of two, up to 2^32";
            return Err(error(message, self.span_from(start)));
        }
        Ok(align)
    }

    /// Everything between `define` or `call` and the result's type.
    pub(super) fn prefix(&mut self) -> Result<Prefix> {
        let mut prefix = Prefix::default();
        while let Some(token) = self.attribute() {
            let word = token.word();
            if word == "addrspace" {
                prefix.address_space = self.address_space()?;
                continue;
            }
            self.unit.implied_flavour =
                self.unit.implied_flavour.or_else(|| Flavour::of_name(word));
            prefix.result_extension = prefix.result_extension.or(Extension::op_named(word));
            prefix.linkage = linkage(word).unwrap_or(prefix.linkage);
            if word != "ccc" && word.ends_with("cc") {
                prefix.other_convention = Some(self.next_span());
            }
            prefix.kind = match word {
                "amdgpu_kernel" | "ptx_kernel" | "spir_kernel" => FunctionKind::Kernel,
                "amdgpu_vs" => FunctionKind::Shader(ShaderStage::Vertex),
                "amdgpu_gs" => FunctionKind::Shader(ShaderStage::Geometry),
                "amdgpu_ps" => FunctionKind::Shader(ShaderStage::Pixel),
                "amdgpu_cs" => FunctionKind::Shader(ShaderStage::Compute),
                "amdgpu_hs" | "amdgpu_es" | "amdgpu_ls" => {
                    let message = format!("the calling convention `{word}` is not supported");
                    return Err(error(message, self.next_span()));
                }
                _ => prefix.kind,
            };
            self.skip_attribute(&token)?;
        }
        Ok(prefix)
    }

    /// The attributes between a type and its parameter or argument.
    pub(super) fn argument_attributes(&mut self) -> Result<Argument> {
        let (mut align, mut pointee, mut extension) = (None, None, None);
        let (mut is_unaliased, mut is_read_only, mut is_in_register) = (false, false, false);
        while let Some(token) = self.attribute() {
            match token.word() {
                "align" => {
                    self.take(&token);
                    let has_brackets = self.eat(b'(');
                    align = Some(self.alignment()?);
                    if has_brackets {
                        self.expect(b')')?;
                    }
                }
                word @ ("byval" | "byref") => {
                    self.take(&token);
                    self.expect(b'(')?;
                    pointee = Some((self.ty()?, word == "byval"));
                    self.expect(b')')?;
                }
                "inalloca" | "preallocated" | "swifterror" => {
                    return Err(self.unsupported_attribute());
                }
                word => {
                    is_unaliased |= word == "noalias";
                    is_read_only |= word == "readonly";
                    is_in_register |= word == "inreg";
                    extension = extension.or(Extension::op_named(word));
                    self.skip_attribute(&token)?;
                }
            }
        }
        let by_value = pointee.map(|(ty, is_copied)| ByValue {
            ty,
            align,
            is_copied,
        });
        Ok(Argument {
            align,
            by_value,
            extension,
            is_unchanging: is_unaliased && is_read_only,
            is_in_register,
        })
    }

    /// An `attributes` line.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.advance();
        let number = self
            .expect_kind(Kind::Hash, "the number of an attribute group")?
            .text;
        self.expect(b'=')?;
        let (start, mut attributes) = (self.next_span(), FunctionAttributes::default());
        self.expect(b'{')?;
        while !self.eat(b'}') {
            if self.at_boundary() {
                return Err(error("this bracket is never closed", start));
            }
            self.function_attribute(&self.peek(), &mut attributes)?;
        }
        self.unit
            .attribute_groups
            .extend(number.parse().map(|number| (number, attributes)));
        Ok(())
    }

    /// Reads a string attribute, or else one token or bracket. `key` is the next token.
    pub(super) fn function_attribute(
        &mut self,
        key: &Token,
        attributes: &mut FunctionAttributes,
    ) -> Result<()> {
        match (key.kind, key.text) {
            (Kind::Word, "naked" | "prologue" | "denormal_fpenv") | (Kind::String, "interrupt") => {
                attributes.fault = Some(self.unsupported_attribute());
            }
            (Kind::Word, "noinline") => attributes.is_no_inline = true,
            (Kind::Word, "alwaysinline") => attributes.is_always_inline = true,
            (Kind::Word, "optnone") => attributes.is_optnone = true,
            (Kind::Word, "returns_twice" | "ssp" | "sspstrong" | "sspreq") => {
                self.unit.linked_fault = Some(self.unsupported_attribute());
            }
            _ => {}
        }
        self.skip_group_at(key)?;
        if key.kind != Kind::String || !self.eat(b'=') {
            return Ok(());
        }
        let value = self.peek();
        match key.text {
            "uniform-work-group-size" => attributes.is_non_uniform = value.text == "false",
            "denormal-fp-math" | "denormal-fp-math-f32" => {
                let mode = denormal_mode(value.text);
                if mode.is_none() {
                    attributes.fault =
                        Some(error("this is no mode for denormals", self.span_of(&value)));
                }
                attributes.denormals[usize::from(key.text.ends_with("f32"))] = mode;
            }
            "fpmath" => {
                attributes.accuracy = value.text.parse().ok();
                if attributes.accuracy.is_none() {
                    attributes.fault =
                        Some(error("this is no number of ulp", self.span_of(&value)));
                }
            }
            "target-features" => {
                let mut features = value.text.split(',');
                let size = features.find_map(|it| it.strip_prefix("+wavefrontsize"));
                attributes.wave_size = size.and_then(|it| it.parse().ok());
            }
            "amdgpu-flat-work-group-size" if let Some((_, most)) = value.text.split_once(',') => {
                let most = most.trim().parse().map(|it| vec![it]);
                (attributes.bounds).extend(most.map(|it| (LaunchBound::MaxGroupSize, it)));
            }
            name if let Some(bound) = name.strip_prefix("nvvm.").and_then(launch_bound) => {
                match value.text.split(',').map(|it| it.trim().parse()).collect() {
                    Ok(values) => drop(attributes.bounds.insert(bound, values)),
                    Err(_) => {
                        let span = self.span_of(&value);
                        attributes.fault = Some(error("this is no list of numbers", span));
                    }
                }
            }
            _ => {}
        }
        self.skip_group_at(&value)
    }

    /// The token, if it is an attribute that only a linker would honour.
    pub(super) fn for_linker(&self, token: &Token) -> Option<(String, Span)> {
        matches!(token.word(), "section" | "prefix")
            .then(|| (token.text.to_owned(), self.span_of(token)))
    }

    #[cold]
    fn unsupported_attribute(&self) -> Error {
        let message = format!("the attribute `{}` is not supported", self.peek().text);
        error(message, self.next_span())
    }

    /// The next token, if it starts an attribute.
    #[inline]
    pub(super) fn attribute(&self) -> Option<Token<'a>> {
        if !matches!(self.lexer.first()?, b'"' | b'$' | b'.' | b'A'..=b'z') || self.at_boundary() {
            return None;
        }
        Some(self.peek()).filter(|token| match token.kind {
            Kind::Word => !starts_type(token.text) && !starts_constant(token.text),
            kind => kind == Kind::String,
        })
    }

    /// Skips `word`, `word(...)`, `align 4`, `cc 10`, `#0` or `"key"="value"`.
    pub(super) fn skip_attribute(&mut self, name: &Token) -> Result<()> {
        self.take(name);
        if self.at(b'(') || self.eat(b'=') || matches!(name.text, "align" | "cc") {
            self.skip_group()?;
        }
        Ok(())
    }
}

/// The linkage that a keyword stands for. A copy of what another module defines is internal here.
pub(super) fn linkage(word: &str) -> Option<Linkage> {
    match word {
        "private" | "internal" | "available_externally" => Some(Linkage::Internal),
        "weak" | "weak_odr" | "linkonce" | "linkonce_odr" | "common" | "extern_weak" => {
            Some(Linkage::Weak)
        }
        _ => None,
    }
}

/// The bound that NVPTX has this name for.
pub(super) fn launch_bound(name: &str) -> Option<LaunchBound> {
    Some(match name {
        "reqntid" => LaunchBound::GroupSize,
        "maxntid" => LaunchBound::MaxGroupSize,
        "minctasm" => LaunchBound::MinGroups,
        "maxnreg" => LaunchBound::MaxRegisters,
        "cluster_dim" => LaunchBound::ClusterSize,
        "maxclusterrank" | "cluster_max_blocks" => LaunchBound::MaxClusterSize,
        _ => return None,
    })
}

/// `RESULTS[,OPERANDS]`. A `dynamic` mode is the one that dagsel's targets set.
fn denormal_mode(text: &str) -> Option<DenormalMode> {
    let (results, operands) = text.split_once(',').unwrap_or((text, text));
    let named = |name| match name {
        "" | "ieee" | "dynamic" => Some(Denormals::Kept),
        "preserve-sign" => Some(Denormals::SignedZero),
        "positive-zero" => Some(Denormals::PositiveZero),
        _ => None,
    };
    Some(DenormalMode {
        results: named(results)?,
        operands: named(operands)?,
    })
}
