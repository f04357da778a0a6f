//! Random TableGen programs.
//!
//! They are well typed but for a rare slip, and they may divide by zero or index past a list, so
//! most are valid and the rest fail late. Values lean on variables: the hard part of the language
//! is what is resolved when.

mod statement;
mod value;

use std::fmt;

use fastrand::Rng;

/// The same text for the same seed.
pub fn program(seed: u64) -> String {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        names: 0,
        classes: Vec::new(),
        multiclasses: Vec::new(),
        defs: Vec::new(),
        variables: Vec::new(),
    };
    generator.program()
}

#[derive(Clone, PartialEq)]
enum Type {
    Bit,
    Int,
    String,
    Dag,
    Bits(usize),
    List(Box<Type>),
    Record(String),
}

impl Type {
    fn list(&self) -> Type {
        Type::List(Box::new(self.clone()))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Bit => f.write_str("bit"),
            Type::Int => f.write_str("int"),
            Type::String => f.write_str("string"),
            Type::Dag => f.write_str("dag"),
            Type::Bits(width) => write!(f, "bits<{width}>"),
            Type::List(element) => write!(f, "list<{element}>"),
            Type::Record(class) => f.write_str(class),
        }
    }
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
}

/// A class, a multiclass or a def, as far as later code can use it.
#[derive(Clone, Default)]
struct Template {
    name: String,
    parameters: Vec<Variable>,
    /// How many of the first parameters have no default.
    required: usize,
    fields: Vec<Variable>,
    /// Every class that it is an instance of. A class is one of itself.
    classes: Vec<String>,
}

struct Generator {
    rng: Rng,
    names: usize,
    classes: Vec<Template>,
    multiclasses: Vec<Template>,
    /// The defs whose names are known.
    defs: Vec<Template>,
    /// What is in scope, outermost first.
    variables: Vec<Variable>,
}

impl Generator {
    fn one_in(&mut self, odds: usize) -> bool {
        self.rng.usize(..odds) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn declare(&mut self, name: &str, ty: &Type) -> Variable {
        let variable = Variable {
            name: name.to_owned(),
            ty: ty.clone(),
        };
        self.variables.push(variable.clone());
        variable
    }

    /// Ends the variables that `inside` declares.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.variables.len();
        let result = inside(self);
        self.variables.truncate(outer);
        result
    }

    fn any_class(&mut self) -> Template {
        self.classes[self.rng.usize(..self.classes.len())].clone()
    }

    fn any_type(&mut self) -> Type {
        match self.rng.u8(..12) {
            0..3 => Type::Int,
            3..5 => Type::String,
            5 => Type::Bit,
            6 => Type::Dag,
            7 => Type::Bits(self.pick(&[1, 2, 4, 4])),
            8..10 => self.any_type().list(),
            _ => Type::Record(self.any_class().name),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_seed_decides_the_program() {
        assert_eq!(super::program(1), super::program(1));
        assert_ne!(super::program(1), super::program(2));
    }
}
