//! The operands of one instruction, by the names that its format has for them.

use dagsel_runtime::description::{Description, FieldKind, Instruction};
use dagsel_runtime::machine::Operand;

pub struct Fields<'a> {
    pub declared: &'a Instruction,
    /// An output of a form is `FORM_OUTPUT`.
    named: Vec<(String, Operand)>,
}

impl<'a> Fields<'a> {
    /// `operands` has the results, and then the inputs with forms and defaults spelled out.
    pub fn new(
        description: &Description,
        declared: &'a Instruction,
        operands: Vec<Operand>,
    ) -> Self {
        let names = (declared.outputs.iter().chain(&declared.inputs)).flat_map(|field| {
            let outputs = description.spread(field).iter();
            outputs.map(move |output| match field.kind {
                FieldKind::Form(_) => format!("{}_{}", field.name, output.name),
                _ => field.name.clone(),
            })
        });
        let named = names.zip(operands).collect();
        Fields { declared, named }
    }

    /// Whether the result is an input too, as a variable that has replaced a phi can be.
    pub fn reads_result(&self) -> bool {
        (self.named.iter().skip(1)).any(|field| Some(field.1) == self.result())
    }

    pub fn get(&self, name: &str) -> Option<Operand> {
        let found = self.named.iter().find(|field| field.0 == name);
        found.map(|field| field.1)
    }

    /// The operand of this name, or the `value` of the form of this name.
    pub fn operand(&self, name: &str) -> Result<Operand, String> {
        let found = (self.get(name)).or_else(|| self.get(&format!("{name}_value")));
        found.ok_or_else(|| format!("there is no operand `{name}`"))
    }

    pub fn number(&self, name: &str) -> Result<u64, String> {
        match self.operand(name)? {
            Operand::Immediate(number) => Ok(number),
            _ => Err(format!("`{name}` is no constant")),
        }
    }

    pub fn index(&self, text: &str) -> Result<u32, String> {
        (text.parse()).or_else(|_| self.number(text).map(|number| number as u32))
    }

    /// An output that a form may have, such as `neg`; 0 if it has none.
    pub fn option(&self, form: &str, output: &str) -> u64 {
        match self.get(&format!("{form}_{output}")) {
            Some(Operand::Immediate(number)) => number,
            _ => 0,
        }
    }

    pub fn is_output(&self, name: &str) -> bool {
        self.declared.outputs.iter().any(|it| it.name == name)
    }

    pub fn result(&self) -> Option<Operand> {
        self.get(&self.declared.outputs.first()?.name)
    }
}
