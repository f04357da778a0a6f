//! Variables at program scope, and their initial bytes.
//!
//! A variable is lowered when it is first used, so one that neither code nor another module
//! reaches costs nothing and cannot be an error.

use dagsel_diagnostics::Span;
use dagsel_runtime::eval;
use dagsel_runtime::ir::{Global, GlobalId, GlobalKind, Linkage, Op, Relocation, Space, Type};
use rustc_hash::FxHashMap;

use super::context::Context;
use super::offset::Offset;
use super::spaces::variable_space;
use crate::ast::{Definition, ItemId, Opcode, Operand, Operation, Value, Variable};
use crate::{Error, Result, error};

/// The limit on the bytes of all initial values together. Trailing zeros do not count.
const MAX_DATA: u64 = 1 << 26;

#[derive(Default)]
pub struct Globals {
    globals: Vec<Global>,
    /// The item of each global. Those past the end of `globals` wait to be lowered.
    items: Vec<ItemId>,
    ids: FxHashMap<ItemId, Result<GlobalId>>,
    data_size: u64,
    scratch: Option<GlobalId>,
}

/// A constant scalar: `bits`, plus the address of `base` if there is one.
#[derive(Clone, Copy)]
struct Scalar {
    base: Option<GlobalId>,
    bits: u128,
}

impl Globals {
    pub fn finish(self) -> Vec<Global> {
        self.globals
    }

    /// The global that `operand` names. This lowers it, and every global that it points to.
    pub fn id(&mut self, context: &Context, item: ItemId, operand: &Operand) -> Result<GlobalId> {
        let id = self.reserve(context, item, operand)?;
        self.lower_reserved(context, item, operand.span)
            .map(|()| id)
    }

    /// Lowers an item if other modules can name it, and it is no function.
    pub fn export(&mut self, context: &Context, id: ItemId) -> Result<()> {
        let item = &context.unit.items[id.index()];
        match &item.definition {
            Definition::Variable(variable) if item.name.starts_with("llvm.") => {
                let is_run =
                    ["llvm.global_ctors", "llvm.global_dtors"].contains(&item.name.as_str());
                match &variable.initializer {
                    Some(Operand {
                        value: Value::Elements(all),
                        ..
                    }) if is_run && !all.is_empty() => Err(error(
                        format!("`@{}` is not supported", item.name),
                        variable.span,
                    )),
                    _ => Ok(()),
                }
            }
            _ if item.linkage == Linkage::Internal && item.for_linker.is_none() => Ok(()),
            Definition::Variable(variable) if variable.initializer.is_some() => {
                self.declare(context, id, variable.span)
            }
            Definition::Alias => context.check_linkable(id, None),
            _ => Ok(()),
        }
    }

    /// Lowers an item that no operand names.
    pub fn declare(&mut self, context: &Context, item: ItemId, span: Span) -> Result<()> {
        self.reserve_item(item)?;
        self.lower_reserved(context, item, span)
    }

    /// Lowers the items that wait. If one fails, so does `item`, which led to it.
    fn lower_reserved(&mut self, context: &Context, item: ItemId, span: Span) -> Result<()> {
        let count = self.globals.len();
        while let Some(next) = self.items.get(self.globals.len()).copied() {
            let lowered = context.check_linkable(next, None).and_then(|()| {
                match variable(context, next, span)? {
                    Some(variable) => self.lower(context, next, variable),
                    None => Ok(Global {
                        name: context.unit.items[next.index()].name.clone(),
                        kind: GlobalKind::Function,
                        linkage: match context.is_weak_declaration(next) {
                            true => Linkage::Weak,
                            false => Linkage::Public,
                        },
                        align: 1,
                        ..Global::default()
                    }),
                }
            });
            match lowered {
                Ok(global) => self.globals.push(global),
                Err(error) => {
                    for undone in self.items.drain(count..) {
                        self.ids.remove(&undone);
                    }
                    self.globals.truncate(count);
                    self.ids
                        .extend([item, next].map(|item| (item, Err(error.clone()))));
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// Local memory that the lowering of a call of `item` needs. All such calls share it.
    pub fn scratch(&mut self, item: ItemId, size: u64, align: u64) -> GlobalId {
        *self.scratch.get_or_insert_with(|| {
            let (name, space) = ("dagsel.work_group".into(), Space::LOCAL);
            self.globals.push(Global {
                name,
                space,
                size,
                align,
                ..Global::default()
            });
            self.items.push(item);
            GlobalId::new(self.items.len() - 1)
        })
    }

    fn reserve(&mut self, context: &Context, item: ItemId, operand: &Operand) -> Result<GlobalId> {
        let (types, span) = (&context.unit.types, operand.span);
        let space = variable(context, item, span)?.map_or(0, |it| it.address_space);
        if types.address_space(operand.ty) != Some(space) || types.vector(operand.ty).is_some() {
            let ty = types.show(operand.ty);
            let message = format!("this points into address space {space}, but is used as `{ty}`");
            return Err(error(message, span));
        }
        self.reserve_item(item)
    }

    fn reserve_item(&mut self, item: ItemId) -> Result<GlobalId> {
        let id = self.ids.entry(item).or_insert_with(|| {
            self.items.push(item);
            Ok(GlobalId::new(self.items.len() - 1))
        });
        id.clone()
    }

    fn lower(&mut self, context: &Context, item: ItemId, variable: &Variable) -> Result<Global> {
        let (size, align) = match context.layouts.of(variable.ty, variable.span) {
            // Only the module that defines it needs to know its type.
            Err(_) if context.is_linked && variable.initializer.is_none() => (0, 1),
            layout => layout.map(|it| (it.size, it.align))?,
        };
        let mut global = Global {
            name: context.unit.items[item.index()].name.clone(),
            space: variable_space(context, variable)?,
            size,
            align: variable.align.unwrap_or(align),
            ..Global::default()
        };
        if context.is_linked {
            global.linkage = context.unit.items[item.index()].linkage;
            global.kind = match variable.is_constant {
                _ if variable.initializer.is_none() && global.space != Space::LOCAL => {
                    GlobalKind::External
                }
                true => GlobalKind::Constant,
                false => GlobalKind::Variable,
            };
        }
        let fault = match &variable.initializer {
            _ if variable.is_thread_local => Some("is `thread_local`, which is not supported"),
            Some(_) if context.unit.has_constructors && !variable.is_constant => {
                Some("may be set by `@llvm.global_ctors`, which is not supported")
            }
            Some(value) => {
                self.write(context, &mut global, 0, value)?;
                // A target must see that local memory has a value, even if that is zero.
                if global.space == Space::LOCAL
                    && !matches!(value.value, Value::Undefined)
                    && global.data.is_empty()
                    && global.size > 0
                {
                    global.data.push(0);
                }
                None
            }
            None if global.space == Space::LOCAL || context.is_linked => None,
            None => Some("is used, but defined in another module"),
        };
        match fault {
            Some(fault) => Err(error(format!("`@{}` {fault}", global.name), variable.span)),
            None => Ok(global),
        }
    }

    fn write(
        &mut self,
        context: &Context,
        global: &mut Global,
        at: u64,
        value: &Operand,
    ) -> Result<()> {
        let (layouts, span) = (&context.layouts, value.span);
        match (&value.value, layouts.of(value.ty, span)?.value) {
            (Value::Zero | Value::Undefined, _) => Ok(()),
            (Value::Bytes(bytes), _) => {
                let mut bytes = (at * 8..).step_by(8).zip(*bytes);
                bytes.try_for_each(|(bit, byte)| self.set_bits(global, bit, (*byte).into(), span))
            }
            (Value::Elements(members), None) => {
                let places = (0..).map_while(|index| layouts.member(value.ty, index));
                let mut members = members.iter().zip(places);
                members
                    .try_for_each(|(it, place)| self.write(context, global, at + place.offset, it))
            }
            (_, None) => Err(not_constant(span)),
            (_, Some(ty)) => (0..ty.lanes()).try_for_each(|index| {
                let lane = match &value.value {
                    Value::Elements(lanes) => &lanes[index as usize],
                    Value::Splat(lane) => lane,
                    _ => value,
                };
                let (ty, bit) = (ty.element(), at * 8 + u64::from(index * ty.width()));
                let Scalar { base, bits } = self.evaluate(context, lane)?;
                let relocation = base.map(|target| Relocation {
                    offset: bit / 8,
                    ty,
                    target,
                });
                global.relocations.extend(relocation);
                self.set_bits(global, bit, bits, span)
            }),
        }
    }

    /// The lanes of a vector are packed, so `first_bit` may lie within a byte.
    fn set_bits(
        &mut self,
        global: &mut Global,
        first_bit: u64,
        bits: u128,
        span: Span,
    ) -> Result<()> {
        let (mut rest, mut byte, mut shift) = (bits, first_bit / 8, first_bit % 8);
        while rest != 0 {
            self.data_size += (byte + 1).saturating_sub(global.data.len() as u64);
            if self.data_size > MAX_DATA {
                let message = format!("a file's initial values may take at most {MAX_DATA} bytes");
                return Err(error(message, span));
            }
            global
                .data
                .resize(global.data.len().max(byte as usize + 1), 0);
            global.data[byte as usize] |= (rest as u8) << shift;
            (rest, byte, shift) = (rest >> (8 - shift), byte + 1, 0);
        }
        Ok(())
    }

    fn evaluate(&mut self, context: &Context, value: &Operand) -> Result<Scalar> {
        let ty = context.layouts.value_type(value.ty, value.span)?;
        let (base, bits) = match (&value.value, value.literal()) {
            _ if ty.is_vector() => return Err(not_constant(value.span)),
            (_, Some(bits)) => (None, bits),
            (Value::Global(item), _) => (Some(self.reserve(context, *item, value)?), 0),
            (Value::Expression(operation), _) => self.evaluate_operation(context, operation, ty)?,
            _ => return Err(not_constant(value.span)),
        };
        Ok(Scalar {
            base,
            bits: bits & ty.mask(),
        })
    }

    fn evaluate_operation(
        &mut self,
        context: &Context,
        operation: &Operation,
        ty: Type,
    ) -> Result<(Option<GlobalId>, u128)> {
        let (operands, span) = (operation.operands, operation.span);
        let Scalar { base, bits } = self.evaluate(context, &operands[0])?;
        let from = context.layouts.value_type(operands[0].ty, span)?;
        let bits = match operation.opcode {
            Opcode::PointerCast
                if let Some([old_null, new_null]) = context.differing_nulls(operation)
                    && base.is_none()
                    && bits == old_null & from.mask() =>
            {
                Some(new_null)
            }
            Opcode::PointerCast | Opcode::BitCast => {
                Some(bits).filter(|_| base.is_none() || ty.is_int())
            }
            Opcode::GetElementPtr(pointee) => {
                let offset = Offset::of(&context.layouts, pointee, &operands[1..])?;
                let index_type = context
                    .layouts
                    .of(operation.ty, operation.span)?
                    .narrow_index
                    .unwrap_or(ty);
                let constant = index_type.signed(offset.constant & index_type.mask()) as u128;
                offset
                    .scaled
                    .is_empty()
                    .then(|| bits.wrapping_add(constant))
            }
            Opcode::Plain(op) if base.is_none() || matches!(op, Op::ADD | Op::SUB) => {
                let second = operands
                    .get(1)
                    .map(|it| self.evaluate(context, it))
                    .transpose()?;
                match second {
                    Some(Scalar { base: Some(_), .. }) => None,
                    _ => eval::scalar(op, ty, from, [bits, second.map_or(0, |it| it.bits), 0]).ok(),
                }
            }
            _ => None,
        };
        Ok((base, bits.ok_or_else(|| not_constant(span))?))
    }
}

fn not_constant(span: Span) -> Error {
    error(
        "an initial value must be a number, or a variable's address plus a number",
        span,
    )
}

/// `None` for a function.
fn variable<'a>(
    context: &Context<'a>,
    item: ItemId,
    span: Span,
) -> Result<Option<&'a Variable<'a>>> {
    let item = &context.unit.items[item.index()];
    let fault = match &item.definition {
        Definition::Variable(variable) => return Ok(Some(variable)),
        Definition::Declaration | Definition::Function if context.is_linked => return Ok(None),
        Definition::Missing => "is not defined",
        Definition::Alias => "is an alias, which is not supported",
        Definition::Declaration | Definition::Function => {
            "is a function, whose address cannot be taken"
        }
    };
    Err(error(format!("`@{}` {fault}", item.name), span))
}
