//! Random statements and records.

use super::{Generator, Template, Type, Variable};

/// How deep statements nest.
const DEPTH: usize = 3;

const PRELUDE: &str = "\
class Op;
def op : Op;
def other : Op;
class Extra<int n> { int extra = n; }
";

/// What encloses a statement.
#[derive(Clone, Default)]
struct Enclosure {
    depth: usize,
    is_multiclass: bool,
    /// The statement may be carried out any number of times.
    is_repeated: bool,
    /// Pasted to names, to keep those of different iterations apart.
    suffix: String,
    /// The class of every def, which an enclosing `let` or `defset` needs.
    parent: Option<Template>,
}

impl Enclosure {
    fn inner(&self) -> Enclosure {
        Enclosure {
            depth: self.depth + 1,
            ..self.clone()
        }
    }
}

impl Generator {
    pub(super) fn program(&mut self) -> String {
        let operator = |name: &str| Template {
            name: name.to_owned(),
            classes: vec!["Op".to_owned()],
            ..Template::default()
        };
        self.classes.push(operator("Op"));
        self.defs.extend(["op", "other"].map(operator));
        let mut text = PRELUDE.to_owned();
        for _ in 0..self.rng.usize(1..4) {
            text += &self.class();
        }
        for _ in 0..self.rng.usize(2..7) {
            text += &match self.rng.u8(..8) {
                0 => self.class(),
                1..3 => self.multiclass(),
                3 => self.defset(),
                _ => self.statement(&Enclosure::default()),
            };
        }
        text
    }

    fn statement(&mut self, outer: &Enclosure) -> String {
        match self.rng.u8(..if outer.depth < DEPTH { 16 } else { 10 }) {
            0..4 if !self.multiclasses.is_empty() => self.defm(outer),
            0..8 => self.def(outer),
            8 => self.defvar(),
            // Inside a record or a multiclass, LLVM drops a `dump` or dies of it.
            9 if !outer.is_multiclass && self.rng.bool() => {
                format!("dump {};\n", self.value(&Type::String))
            }
            9 => self.assert(),
            10..13 => self.foreach(outer),
            13..15 => {
                let inner = Enclosure {
                    is_repeated: true,
                    ..outer.inner()
                };
                let (condition, then) = (self.value(&Type::Bit), self.block(&inner));
                format!("if {condition} then {then}else {}", self.block(&inner))
            }
            _ => self.let_in(outer),
        }
    }

    fn block(&mut self, enclosure: &Enclosure) -> String {
        self.scoped(|this| {
            let statements = (0..this.rng.usize(1..3)).map(|_| this.statement(enclosure));
            format!("{{\n{}}}\n", statements.collect::<String>())
        })
    }

    fn foreach(&mut self, outer: &Enclosure) -> String {
        let name = self.fresh("i");
        let range = match self.rng.u8(..4) {
            0 => self.pick(&["0...1", "2-1", "{3, 0}"]).to_owned(),
            _ => format!("!range({})", self.value(&Type::Int.list())),
        };
        let inner = Enclosure {
            is_repeated: true,
            suffix: format!("{} # \"_\" # {name}", outer.suffix),
            ..outer.inner()
        };
        self.scoped(|this| {
            this.declare(&name, &Type::Int);
            format!("foreach {name} = {range} in {}", this.block(&inner))
        })
    }

    fn let_in(&mut self, outer: &Enclosure) -> String {
        let parent = outer.parent.clone().unwrap_or_else(|| self.any_class());
        let Some(field) = self.rng.choice(&parent.fields) else {
            return self.def(outer);
        };
        let binding = self.binding(field, ['<', '>']);
        let inner = Enclosure {
            parent: Some(parent),
            ..outer.inner()
        };
        format!("let {binding} in {}", self.block(&inner))
    }

    /// What follows `let`. A range of bits goes between `brackets`.
    fn binding(&mut self, field: &Variable, brackets: [char; 2]) -> String {
        // Its value may only use the fields before it, or there would be a cycle.
        let position = self.variables.iter().position(|it| it.name == field.name);
        let later = self
            .variables
            .split_off(position.unwrap_or(self.variables.len()));
        let (name, [open, close]) = (&field.name, brackets);
        let text = match field.ty {
            Type::Bits(4) if self.rng.bool() => {
                let range = self.pick(&["1...0", "2-3", "3, 0"]);
                format!(
                    "{name}{open}{range}{close} = {}",
                    self.value(&Type::Bits(2))
                )
            }
            _ => format!("{name} = {}", self.assigned(&field.ty)),
        };
        self.variables.extend(later);
        text
    }

    fn defset(&mut self) -> String {
        let (name, class) = (self.fresh("set"), self.any_class());
        let ty = Type::Record(class.name.clone()).list();
        let block = self.block(&Enclosure {
            depth: 1,
            parent: Some(class),
            ..Enclosure::default()
        });
        self.declare(&name, &ty);
        format!("defset {ty} {name} = {block}")
    }

    fn defvar(&mut self) -> String {
        let (name, ty) = (self.fresh("v"), self.any_type());
        let value = self.value(&ty);
        self.declare(&name, &ty);
        format!("defvar {name} = {value};\n")
    }

    fn assert(&mut self) -> String {
        let (number, message) = (self.value(&Type::Int), self.value(&Type::String));
        format!("assert !ne({number}, 7), {message};\n")
    }

    fn class(&mut self) -> String {
        let mut class = Template {
            name: self.fresh("C"),
            ..Template::default()
        };
        let text = self.scoped(|this| this.parameters(&mut class) + &this.record(&mut class, None));
        let text = format!("class {}{text}", class.name);
        class.classes.push(class.name.clone());
        self.classes.push(class);
        text
    }

    fn multiclass(&mut self) -> String {
        let mut multiclass = Template {
            name: self.fresh("M"),
            ..Template::default()
        };
        let inner = Enclosure {
            depth: 1,
            is_multiclass: true,
            is_repeated: true,
            ..Enclosure::default()
        };
        let text = self.scoped(|this| {
            let mut text = this.parameters(&mut multiclass);
            if !this.multiclasses.is_empty() && this.one_in(3) {
                text += &format!(" : {}", this.multiclass_use());
            }
            format!(
                "multiclass {}{text} {}",
                multiclass.name,
                this.block(&inner)
            )
        });
        self.multiclasses.push(multiclass);
        text + &self.defm(&Enclosure::default())
    }

    fn multiclass_use(&mut self) -> String {
        let multiclass = self.pick(&self.multiclasses.clone());
        self.template_use(&multiclass)
    }

    fn parameters(&mut self, template: &mut Template) -> String {
        let count = self.rng.usize(..4);
        template.required = self.rng.usize(..=count);
        self.declare("NAME", &Type::String);
        let declarations = (0..count).map(|index| {
            let (name, ty) = (self.fresh("p"), self.any_type());
            let mut text = format!("{ty} {name}");
            if index >= template.required {
                text += &format!(" = {}", self.value(&ty));
            }
            template.parameters.push(self.declare(&name, &ty));
            text
        });
        match declarations.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => none,
            some => format!("<{some}>"),
        }
    }

    fn def(&mut self, outer: &Enclosure) -> String {
        let mut def = Template {
            name: self.fresh("D"),
            ..Template::default()
        };
        let text = self.scoped(|this| this.record(&mut def, outer.parent.clone()));
        if self.one_in(5) {
            return format!("def{text}");
        }
        let name = self.record_name(&def.name, outer);
        if !outer.is_repeated {
            self.defs.push(def);
        }
        format!("def {name}{text}")
    }

    fn defm(&mut self, outer: &Enclosure) -> String {
        let stem = self.fresh("X");
        // In a loop, LLVM gives the defs of every iteration one name and drops all but the first.
        let is_anonymous = !outer.is_repeated && self.one_in(5);
        let name = if is_anonymous {
            String::new()
        } else {
            self.record_name(&stem, outer)
        };
        if outer.parent.is_some() {
            return self.def(outer);
        }
        let mut parents = self.multiclass_use();
        if !outer.is_multiclass && self.one_in(4) {
            parents += &format!(", Extra<{}>", self.value(&Type::Int));
        }
        format!("defm {name} : {parents};\n")
    }

    fn record_name(&mut self, stem: &str, outer: &Enclosure) -> String {
        match outer.is_multiclass && self.one_in(3) {
            true => format!("{stem} # NAME{}", outer.suffix),
            false => format!("{stem}{}", outer.suffix),
        }
    }

    /// The parents and the body of a class or a def.
    fn record(&mut self, record: &mut Template, first_parent: Option<Template>) -> String {
        let others: Vec<_> = (0..self.pick(&[0, 1, 1, 1, 2]))
            .map(|_| self.any_class())
            .collect();
        let mut text = String::new();
        for parent in first_parent.into_iter().chain(others) {
            if record.classes.contains(&parent.name) {
                continue;
            }
            text += if text.is_empty() { " : " } else { ", " };
            text += &self.template_use(&parent);
            record.classes.extend(parent.classes);
            self.variables.extend_from_slice(&parent.fields);
            record.fields.extend(parent.fields);
        }
        text += " {\n";
        for _ in 0..self.rng.usize(..5) {
            text += "  ";
            text += &self.item(record);
        }
        text + "}\n"
    }

    fn item(&mut self, record: &mut Template) -> String {
        match self.rng.u8(..12) {
            0..3 if !record.fields.is_empty() => {
                let field = self.pick(&record.fields);
                format!("let {};\n", self.binding(&field, ['{', '}']))
            }
            3 => self.defvar(),
            4 => self.assert(),
            _ => {
                let (name, ty) = (self.fresh("f"), self.any_type());
                let keyword = if self.one_in(12) { "field " } else { "" };
                let text = format!("{keyword}{ty} {name} = {};\n", self.assigned(&ty));
                record.fields.push(self.declare(&name, &ty));
                text
            }
        }
    }
}
