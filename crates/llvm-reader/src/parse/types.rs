//! Types. A typed pointer, as older versions of LLVM write it, is read as an opaque one.

use super::parser::Parser;
use crate::Result;
use crate::lexer::{Kind, Token};
use crate::types::{Shape, TypeId};

const UNSUPPORTED: [&str; 7] = [
    "fp128",
    "x86_fp80",
    "ppc_fp128",
    "x86_mmx",
    "x86_amx",
    "token",
    "target",
];

const GLOBAL_SPACE: u32 = 1;

/// Whether a type can start with this word.
pub fn starts_type(word: &str) -> bool {
    matches!(
        word,
        "void" | "label" | "metadata" | "half" | "bfloat" | "float" | "double" | "ptr"
    ) || integer_width(word).is_some()
        || UNSUPPORTED.contains(&word)
}

fn integer_width(word: &str) -> Option<u32> {
    word.strip_prefix('i')?.parse().ok()
}

impl Parser<'_> {
    /// A type. A function type, which only a call spells out, gives its result's type.
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let ty = match self.lexer.first() {
            Some(b'i') if self.eat_word("i32") => TypeId::I32,
            Some(b'i') if self.eat_word("i64") => TypeId::I64,
            Some(b'i') if self.eat_word("i8") => TypeId::I8,
            Some(b'f') if self.eat_word("float") => TypeId::FLOAT,
            Some(b'p') if self.eat_word("ptr") => self.pointer_type()?,
            Some(b'<') => self.nested(Self::bracketed_type)?,
            _ => self.bare_type()?,
        };
        match self.at(b'(') || self.at(b'*') || self.at_word("addrspace") {
            true => self.suffixed(ty),
            false => Ok(ty),
        }
    }

    /// What follows `ptr`.
    fn pointer_type(&mut self) -> Result<TypeId> {
        Ok(match self.address_space()? {
            0 => TypeId::POINTER,
            space => self.unit.types.intern(Shape::Pointer(space)),
        })
    }

    #[inline(never)]
    fn bare_type(&mut self) -> Result<TypeId> {
        let token = self.peek();
        match token.kind {
            Kind::Word => self.keyword_type(token.text),
            Kind::Local => {
                self.take(&token);
                Ok(self.named_type(&token))
            }
            _ => self.nested(Self::bracketed_type),
        }
    }

    /// Reads the parameters of a function type, and the stars of typed pointers.
    #[cold]
    fn suffixed(&mut self, mut ty: TypeId) -> Result<TypeId> {
        loop {
            if self.at(b'(') {
                self.fixed_parameters = self.parameter_types()?;
            } else if self.at(b'*') || self.at_word("addrspace") {
                let space = self.address_space()?;
                self.expect(b'*')?;
                ty = self.unit.types.intern(Shape::Pointer(space));
            } else {
                return Ok(ty);
            }
        }
    }

    /// Skips the list of a function type. If it ends in `...`, gives how many come before that.
    fn parameter_types(&mut self) -> Result<Option<usize>> {
        self.expect(b'(')?;
        let (mut commas, mut fixed) = (0, None);
        while !self.eat(b')') {
            if self.at_boundary() {
                return Err(self.expected("`)`"));
            }
            commas += usize::from(self.at(b','));
            fixed = (self.at_word("...")).then_some(commas);
            self.skip_group()?;
        }
        Ok(fixed)
    }

    pub(super) fn named_type(&mut self, name: &Token) -> TypeId {
        let name = String::from_utf8_lossy(&name.unescaped()).into_owned();
        self.unit.types.intern(Shape::Named(name))
    }

    /// An optional `addrspace(N)`.
    pub(super) fn address_space(&mut self) -> Result<u32> {
        if !self.eat_word("addrspace") {
            return Ok(0);
        }
        self.expect(b'(')?;
        let space = self.number()?;
        self.expect(b')')?;
        Ok(space)
    }

    fn keyword_type(&mut self, word: &str) -> Result<TypeId> {
        let ty = match word {
            "i16" => TypeId::I16,
            "i1" => TypeId::I1,
            "half" => TypeId::HALF,
            "bfloat" => TypeId::BFLOAT,
            "double" => TypeId::DOUBLE,
            "void" => TypeId::VOID,
            "label" => TypeId::LABEL,
            "metadata" => TypeId::METADATA,
            _ => match integer_width(word).and_then(|it| self.unit.types.integer(it)) {
                Some(ty) => ty,
                None if starts_type(word) => {
                    let start = self.advance().start;
                    if word == "target" {
                        self.skip_group()?;
                    }
                    // An image, a sampler or the like, which older versions write as a pointer.
                    if self.text[start..].starts_with("target(\"spirv.") {
                        return Ok(self.unit.types.intern(Shape::Pointer(GLOBAL_SPACE)));
                    }
                    return Ok(self.unsupported_type(start));
                }
                None => return Err(self.expected("a type")),
            },
        };
        self.lexer.take(word.len());
        Ok(ty)
    }

    fn unsupported_type(&mut self, start: usize) -> TypeId {
        let text = self.text[start..self.lexer.previous_end()].to_owned();
        self.unit.types.intern(Shape::Other(text))
    }

    fn bracketed_type(&mut self) -> Result<TypeId> {
        let start = self.lexer.start();
        let is_angled = self.eat(b'<');
        let is_scalable = is_angled && self.eat_word("vscale") && self.eat_word("x");
        let shape = if self.eat(b'{') {
            Shape::Struct {
                fields: self.list(b'}', Self::member_type)?.to_vec(),
                packed: is_angled,
            }
        } else if is_angled || self.eat(b'[') {
            let length = self.number()?;
            self.expect_word("x")?;
            let element = self.member_type()?;
            if is_angled {
                Shape::Vector(length, element)
            } else {
                self.expect(b']')?;
                Shape::Array(length, element)
            }
        } else {
            return Err(self.expected("a type"));
        };
        if is_angled {
            self.expect(b'>')?;
        }
        Ok(if is_scalable {
            self.unsupported_type(start)
        } else {
            self.unit.types.intern(shape)
        })
    }

    fn member_type(&mut self) -> Result<TypeId> {
        let start = self.lexer.start();
        match self.ty()? {
            TypeId::VOID => Err(crate::error(
                "nothing can hold a `void`",
                self.span_from(start),
            )),
            ty => Ok(ty),
        }
    }
}
