//! The syntax tree, and a recursive-descent parser.

use anyhow::{Result, bail, ensure};

use super::lexer::{Token, tokens};
use super::value::{Type, Value};

#[derive(Clone, Debug)]
pub enum Expression {
    Number(Value),
    Name(String),
    /// `x.f32`, which reinterprets the low bits.
    Field(Box<Expression>, Type),
    /// `32'F(x)`, which converts the number.
    Cast(Box<Expression>, Type),
    /// A bit, or an element of an array.
    Index(Box<[Expression; 2]>),
    Slice(Box<[Expression; 3]>),
    /// `{ high, low }`.
    Join(Box<[Expression; 2]>),
    Unary(&'static str, Box<Expression>),
    Binary(&'static str, Box<[Expression; 2]>),
    Choice(Box<[Expression; 3]>),
    Call(String, Vec<Expression>),
}

#[derive(Debug)]
pub enum Statement {
    Assign(Expression, Expression),
    /// With the length, if it is an array.
    Declare(String, Type, Option<Expression>),
    /// A function's name, parameters and body.
    Lambda(String, Vec<String>, Vec<Statement>),
    If(Expression, Vec<Statement>, Vec<Statement>),
    /// Both bounds are included.
    For(String, [Expression; 2], Vec<Statement>),
    Break,
    /// `return x`, or a bare expression.
    Return(Expression),
}

/// The binary operators, from the loosest to the tightest, as in C.
const LEVELS: [&[&str]; 11] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!=", "<>"],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/"],
    &["**"],
];

pub fn parse(text: &str) -> Result<Vec<Statement>> {
    let mut parser = Parser(&tokens(text)?);
    let block = parser.block()?;
    ensure!(parser.0.is_empty(), "unexpected {:?}", parser.0[0]);
    Ok(block)
}

/// The tokens that are left.
struct Parser<'a>(&'a [Token<'a>]);

impl<'a> Parser<'a> {
    fn next(&mut self) -> Result<Token<'a>> {
        match self.0.split_off_first() {
            Some(token) => Ok(*token),
            None => bail!("the text ends too early"),
        }
    }

    fn is_at(&self, text: &str) -> bool {
        self.0.first() == Some(&Token::Text(text))
    }

    fn take(&mut self, text: &str) -> bool {
        self.is_at(text) && self.next().is_ok()
    }

    fn take_any(&mut self, texts: &[&'static str]) -> Option<&'static str> {
        texts.iter().copied().find(|it| self.take(it))
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        let found = self.next()?;
        ensure!(
            found == Token::Text(text),
            "expected `{text}`, not {found:?}"
        );
        Ok(())
    }

    /// What `item` reads, which `end` must follow.
    fn until<T>(&mut self, item: fn(&mut Self) -> Result<T>, end: &str) -> Result<T> {
        let item = item(self)?;
        self.expect(end)?;
        Ok(item)
    }

    /// The items after an opening parenthesis.
    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        self.expect(")")?;
        Ok(items)
    }

    fn name(&mut self) -> Result<String> {
        match self.next()? {
            Token::Text(name) if name.starts_with(char::is_alphabetic) => Ok(name.to_owned()),
            found => bail!("expected a name, not {found:?}"),
        }
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        let (ends, mut block) = (["elsif", "else", "endif", "endfor", ")"], Vec::new());
        while !self.0.is_empty() && !ends.iter().any(|it| self.is_at(it)) {
            block.push(self.statement()?);
            self.take(";");
        }
        Ok(block)
    }

    fn statement(&mut self) -> Result<Statement> {
        match self.take_any(&["if", "for", "declare", "break", "return"]) {
            Some("if") => self.conditional(),
            Some("for") => {
                let counter = self.until(Self::name, "in")?;
                let first = self.until(Self::expression, ":")?;
                let last = self.until(Self::expression, "do")?;
                let body = self.until(Self::block, "endfor")?;
                Ok(Statement::For(counter, [first, last], body))
            }
            Some("declare") => {
                let name = self.until(Self::name, ":")?;
                let Token::Type(ty) = self.next()? else {
                    bail!("`{name}` has no type");
                };
                let length = self.take("[").then(|| self.until(Self::expression, "]"));
                Ok(Statement::Declare(name, ty, length.transpose()?))
            }
            Some("break") => Ok(Statement::Break),
            Some(_) => Ok(Statement::Return(self.expression()?)),
            None => self.assignment(),
        }
    }

    fn conditional(&mut self) -> Result<Statement> {
        let condition = self.until(Self::expression, "then")?;
        let taken = self.block()?;
        let other = if self.take("elsif") {
            vec![self.conditional()?]
        } else {
            self.take("else");
            self.until(Self::block, "endif")?
        };
        Ok(Statement::If(condition, taken, other))
    }

    fn assignment(&mut self) -> Result<Statement> {
        let place = self.expression()?;
        Ok(match (self.take_any(&["=", "+=", "-="]), place) {
            (None, value) => Statement::Return(value),
            (Some("="), Expression::Name(name)) if self.take("lambda") => {
                self.expect("(")?;
                let parameters = self.list(Self::name)?;
                self.expect("(")?;
                Statement::Lambda(name, parameters, self.until(Self::block, ")")?)
            }
            (Some("="), place) => Statement::Assign(place, self.expression()?),
            (Some(operator), place) => {
                let operands = Box::new([place.clone(), self.expression()?]);
                Statement::Assign(place, Expression::Binary(&operator[..1], operands))
            }
        })
    }

    fn expression(&mut self) -> Result<Expression> {
        let first = self.binary(0)?;
        if !self.take("?") {
            return Ok(first);
        }
        let taken = self.until(Self::expression, ":")?;
        let parts = [first, taken, self.expression()?];
        Ok(Expression::Choice(parts.into()))
    }

    fn binary(&mut self, level: usize) -> Result<Expression> {
        let Some(operators) = LEVELS.get(level) else {
            return self.unary();
        };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.take_any(operators) {
            left = Expression::Binary(operator, [left, self.binary(level + 1)?].into());
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expression> {
        if let Some(operator) = self.take_any(&["!", "~", "-", "+"]) {
            return Ok(Expression::Unary(operator, self.unary()?.into()));
        }
        let mut whole = self.primary()?;
        while let Some(opening) = self.take_any(&[".", "["]) {
            whole = match opening {
                "." => self.field(whole)?,
                _ => self.subscript(whole)?,
            };
        }
        Ok(whole)
    }

    fn field(&mut self, whole: Expression) -> Result<Expression> {
        let field = self.name()?;
        Ok(match (Type::named(&field), whole) {
            (Some(ty), whole) => Expression::Field(whole.into(), ty),
            // A field of a status register is a variable of its own.
            (None, Expression::Name(register)) => Expression::Name(format!("{register}.{field}")),
            (None, _) => bail!("`{field}` is no type"),
        })
    }

    fn subscript(&mut self, whole: Expression) -> Result<Expression> {
        let first = self.expression()?;
        if self.take("]") {
            return Ok(Expression::Index([whole, first].into()));
        }
        self.expect(":")?;
        let last = self.until(Self::expression, "]")?;
        Ok(Expression::Slice([whole, first, last].into()))
    }

    fn primary(&mut self) -> Result<Expression> {
        Ok(match self.next()? {
            Token::Number(value) => Expression::Number(value),
            Token::Type(ty) => {
                self.expect("(")?;
                Expression::Cast(self.until(Self::expression, ")")?.into(), ty)
            }
            Token::Text("(") => self.until(Self::expression, ")")?,
            Token::Text("{") => {
                let high = self.until(Self::expression, ",")?;
                Expression::Join([high, self.until(Self::expression, "}")?].into())
            }
            Token::Text(name) if name.starts_with(char::is_alphabetic) => match self.take("(") {
                true => Expression::Call(name.to_owned(), self.list(Self::expression)?),
                false => Expression::Name(name.to_owned()),
            },
            found => bail!("unexpected {found:?}"),
        })
    }
}
