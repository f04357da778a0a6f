//! Typed views of a variable: its regions and its aliases.

dagsel_runtime::dense_id! {
    /// A variable of a kernel.
    VariableId
}

/// One of vISA's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Element {
    pub name: &'static str,
    pub bytes: u32,
}

impl Element {
    pub const UD: Element = Element::integer(4, false);
    pub const UQ: Element = Element::integer(8, false);

    /// `bytes` is 1, 2, 4 or 8.
    pub const fn integer(bytes: u32, is_signed: bool) -> Element {
        const NAMES: [[&str; 2]; 4] = [["ub", "b"], ["uw", "w"], ["ud", "d"], ["uq", "q"]];
        let name = NAMES[bytes.ilog2() as usize][is_signed as usize];
        Element { name, bytes }
    }

    pub fn named(name: &str) -> Option<Element> {
        let integers = [1, 2, 4, 8].map(|bytes| [false, true].map(|it| Self::integer(bytes, it)));
        let floats = [("hf", 2), ("f", 4), ("df", 8)].map(|(name, bytes)| Element { name, bytes });
        let mut all = integers.into_iter().flatten().chain(floats);
        all.find(|element| element.name == name)
    }

    pub fn is_float(self) -> bool {
        self.name.ends_with('f')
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
}
