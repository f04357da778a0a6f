//! Typed views of a variable: its regions and its aliases.

dagsel_runtime::dense_id! {
    /// A variable of a kernel.
    VariableId
}

/// One of vISA's types. A variable's aliases are declared in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
pub enum Element { B, D, DF, F, HF, Q, UB, UD, UQ, UW, W }

/// The name and the bytes of each type, in the same order.
const ELEMENTS: [(Element, &str, u32); 11] = [
    (Element::B, "b", 1),
    (Element::D, "d", 4),
    (Element::DF, "df", 8),
    (Element::F, "f", 4),
    (Element::HF, "hf", 2),
    (Element::Q, "q", 8),
    (Element::UB, "ub", 1),
    (Element::UD, "ud", 4),
    (Element::UQ, "uq", 8),
    (Element::UW, "uw", 2),
    (Element::W, "w", 2),
];

impl Element {
    /// The integer type that a form's `bits` and `signed` choose.
    pub fn integer(bits: u64, is_signed: bool) -> Option<Element> {
        let types = match bits {
            8 => [Element::UB, Element::B],
            16 => [Element::UW, Element::W],
            32 => [Element::UD, Element::D],
            _ => return None,
        };
        Some(types[usize::from(is_signed)])
    }

    pub fn named(name: &str) -> Option<Element> {
        ELEMENTS.iter().find(|it| it.1 == name).map(|it| it.0)
    }

    pub fn name(self) -> &'static str {
        ELEMENTS[self as usize].1
    }

    pub fn bytes(self) -> u32 {
        ELEMENTS[self as usize].2
    }

    pub fn is_float(self) -> bool {
        matches!(self, Element::HF | Element::F | Element::DF)
    }
}

/// An element for each lane of a statement.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub variable: VariableId,
    pub element: Element,
    /// In bytes, as is `stride`.
    pub offset: u32,
    pub stride: u32,
    /// So many lanes in a row share the element of the first.
    pub sharing: u32,
}

/// A name for a general variable from some byte on, as a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alias {
    pub variable: VariableId,
    pub element: Element,
    pub offset: u32,
}

impl Alias {
    pub fn of(region: Region) -> Alias {
        Alias {
            variable: region.variable,
            element: region.element,
            offset: 0,
        }
    }

    /// The name for the variable from the start of `region` on.
    pub fn at(region: Region) -> Alias {
        Alias {
            offset: region.offset,
            ..Alias::of(region)
        }
    }

    /// Whether this is the variable as it is declared, which needs no other name.
    pub fn is_variable(self) -> bool {
        self.element == Element::UD && self.offset == 0
    }
}
