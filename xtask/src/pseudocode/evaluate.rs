//! Runs statements on a set of variables.

use anyhow::{Context, Result, bail, ensure};

use super::manual::Manual;
use super::parse::{Expression, Statement};
use super::value::{Type, Value};
use super::{builtins, float, operators};

/// The variables of one run. Reading one that has no value is an error.
pub struct State<'a> {
    manual: &'a Manual,
    variables: Vec<(&'a str, Value)>,
    arrays: Vec<(&'a str, Vec<Value>)>,
    lambdas: Vec<(&'a str, &'a [String], &'a [Statement])>,
}

/// Why a block ended early.
enum Exit {
    Break,
    Return(Value),
}

impl<'a> State<'a> {
    pub const SOURCES: [&'static str; 3] = ["S0", "S1", "S2"];

    /// The code may call the instructions of `manual` as functions.
    pub fn new(manual: &'a Manual) -> State<'a> {
        State {
            manual,
            variables: Vec::new(),
            arrays: Vec::new(),
            lambdas: Vec::new(),
        }
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        let variable = self.variables.iter().find(|it| it.0 == name);
        variable.map(|it| it.1)
    }

    pub fn set(&mut self, name: &'a str, value: Value) {
        match self.variables.iter_mut().find(|it| it.0 == name) {
            Some(variable) => variable.1 = value,
            None => self.variables.push((name, value)),
        }
    }

    /// Runs code that has no value.
    pub fn run(&mut self, code: &'a [Statement]) -> Result<()> {
        ensure!(self.block(code)?.is_none(), "the code ends early");
        Ok(())
    }

    /// Runs code that returns a value.
    pub fn evaluate(&mut self, code: &'a [Statement]) -> Result<Value> {
        match self.block(code)? {
            Some(Exit::Return(value)) => Ok(value),
            _ => bail!("the code returns no value"),
        }
    }

    fn block(&mut self, block: &'a [Statement]) -> Result<Option<Exit>> {
        for statement in block {
            if let Some(exit) = self.statement(statement)? {
                return Ok(Some(exit));
            }
        }
        Ok(None)
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<Option<Exit>> {
        match statement {
            Statement::Assign(place, value) => self.write(place, self.read(value)?)?,
            Statement::Declare(name, ty, None) => self.set(name, ty.with_bits(0)),
            Statement::Declare(name, ty, Some(length)) => {
                let elements = vec![ty.with_bits(0); self.position(length)? as usize];
                self.arrays.push((name, elements));
            }
            Statement::Lambda(name, parameters, body) => {
                self.lambdas.push((name, parameters, body))
            }
            Statement::If(condition, taken, other) => {
                let holds = self.read(condition)?.holds()?;
                return self.block(if holds { taken } else { other });
            }
            Statement::For(counter, [first, last], body) => {
                for count in self.position(first)?..=self.position(last)? {
                    self.set(counter, Type::Signed(32).with_bits(count.into()));
                    match self.block(body)? {
                        None => {}
                        Some(Exit::Break) => break,
                        exit => return Ok(exit),
                    }
                }
            }
            Statement::Break => return Ok(Some(Exit::Break)),
            Statement::Return(value) => return Ok(Some(Exit::Return(self.read(value)?))),
        }
        Ok(None)
    }

    /// The number of a bit or of an element.
    fn position(&self, expression: &Expression) -> Result<u32> {
        let position = self.read(expression)?.integer()?;
        ensure!((0..127).contains(&position), "{position} is out of range");
        Ok(position as u32)
    }

    fn array(&self, expression: &Expression) -> Option<usize> {
        let Expression::Name(name) = expression else {
            return None;
        };
        self.arrays.iter().position(|it| it.0 == name)
    }

    fn read(&self, expression: &Expression) -> Result<Value> {
        Ok(match expression {
            Expression::Number(value) => *value,
            Expression::Name(name) => self
                .get(name)
                .map_or_else(|| builtins::constant(name), Ok)?,
            Expression::Field(whole, ty) => ty.with_bits(self.read(whole)?.bits),
            Expression::Cast(value, ty) => self.read(value)?.cast(*ty)?,
            Expression::Index(parts) => match (self.array(&parts[0]), self.position(&parts[1])?) {
                (Some(array), at) => {
                    *(self.arrays[array].1.get(at as usize)).context("no element")?
                }
                (None, at) => self.read(&parts[0])?.slice(at, at),
            },
            Expression::Slice(parts) => {
                let [whole, first, last] = &**parts;
                (self.read(whole)?).slice(self.position(first)?, self.position(last)?)
            }
            Expression::Join(parts) => {
                let (high, low) = (self.read(&parts[0])?, self.read(&parts[1])?);
                let width = high.ty.width() + low.ty.width();
                ensure!(width < 128, "{width} bits are too many");
                Value::unsigned(width, high.bits << low.ty.width() | low.bits)
            }
            Expression::Unary(operator, value) => operators::unary(operator, self.read(value)?)?,
            Expression::Binary(operator, parts) => self.binary(operator, &parts[0], &parts[1])?,
            Expression::Choice(parts) => {
                let holds = self.read(&parts[0])?.holds()?;
                self.read(&parts[if holds { 1 } else { 2 }])?
            }
            Expression::Call(name, arguments) => {
                let arguments = arguments.iter().map(|it| self.read(it));
                self.call(name, &arguments.collect::<Result<Vec<_>>>()?)?
            }
        })
    }

    fn binary(&self, operator: &str, left: &Expression, right: &Expression) -> Result<Value> {
        let left = self.read(left)?;
        Ok(match (operator, right) {
            ("&&", _) => Value::truth(left.holds()? && self.read(right)?.holds()?),
            ("||", _) => Value::truth(left.holds()? || self.read(right)?.holds()?),
            // `x * 2.0 ** n` is one operation, so the power alone cannot overflow.
            ("*", Expression::Binary("**", parts)) if self.read(&parts[0])?.float()?.1 == 2.0 => {
                let ((format, number), power) = (left.float()?, self.read(&parts[1])?.integer()?);
                Value::rounded(format, float::scale(number, power))
            }
            // `+0.0` and `-0.0` each stand for one zero, and `0.0` for both.
            ("==", Expression::Unary("+" | "-", _)) if matches!(left.ty, Type::Float(_)) => {
                let (a, b) = (left.float()?.1, self.read(right)?.float()?.1);
                Value::truth(a == b && a.is_sign_negative() == b.is_sign_negative())
            }
            _ => operators::binary(operator, left, self.read(right)?)?,
        })
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Result<Value> {
        let mut callee = State::new(self.manual);
        if let Some((_, parameters, body)) = self.lambdas.iter().find(|it| it.0 == name) {
            (parameters.iter().zip(arguments)).for_each(|(name, value)| callee.set(name, *value));
            callee.evaluate(body)
        } else if name.starts_with("v_") {
            (Self::SOURCES.iter().zip(arguments))
                .for_each(|(name, value)| callee.set(name, *value));
            callee.run(self.manual.code(&name.to_uppercase())?)?;
            let result = callee.get("D0").context("`D0` has no value")?;
            Ok(arguments[0].ty.with_bits(result.bits))
        } else {
            builtins::call(name, arguments)
        }
    }

    fn write(&mut self, place: &'a Expression, value: Value) -> Result<()> {
        match place {
            Expression::Name(name) => self.set(name, value),
            Expression::Field(whole, ty) => self.write_part(whole, 0, value.cast(*ty)?)?,
            Expression::Index(parts) => match (self.array(&parts[0]), self.position(&parts[1])?) {
                (Some(array), at) => {
                    let element =
                        (self.arrays[array].1.get_mut(at as usize)).context("no element")?;
                    *element = value.cast(element.ty)?;
                }
                (None, at) => self.write_part(&parts[0], at, value.cast(Type::Unsigned(1))?)?,
            },
            Expression::Slice(parts) => {
                let (first, last) = (self.position(&parts[1])?, self.position(&parts[2])?);
                ensure!(first >= last, "a reversed slice cannot be assigned");
                let part = value.cast(Type::Unsigned(first - last + 1))?;
                self.write_part(&parts[0], last, part)?;
            }
            Expression::Join(parts) if let [high, low @ Expression::Field(_, ty)] = &**parts => {
                self.write(low, value)?;
                self.write(high, value.ty.with_bits(value.bits >> ty.width()))?;
            }
            _ => bail!("{place:?} cannot be assigned"),
        }
        Ok(())
    }

    fn write_part(&mut self, whole: &'a Expression, lowest: u32, part: Value) -> Result<()> {
        let old = self.before_write(whole)?;
        self.write(whole, old.with_part(lowest, part))
    }

    /// Reads a place. A variable that has no value yet is a register of zeros.
    fn before_write(&self, place: &Expression) -> Result<Value> {
        Ok(match place {
            Expression::Name(name) => Value::unsigned(64, self.get(name).map_or(0, |it| it.bits)),
            Expression::Field(whole, ty) => ty.with_bits(self.before_write(whole)?.bits),
            Expression::Slice(parts) => {
                let [whole, first, last] = &**parts;
                (self.before_write(whole)?).slice(self.position(first)?, self.position(last)?)
            }
            _ => self.read(place)?,
        })
    }
}
