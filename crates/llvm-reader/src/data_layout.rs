//! The `target datalayout` string: the sizes of pointers and the alignments of scalars and vectors.

use dagsel_runtime::ir::Type;

/// Alignments are in bytes, and keyed by a size in bits. The last entry for a key counts.
#[derive(Debug)]
pub struct DataLayout {
    /// For an address space, the integer type and the alignment of its pointers.
    pointers: Vec<(u32, (Type, u64))>,
    /// For an address space, the integer type in which `getelementptr` adds.
    indices: Vec<(u32, Type)>,
    integers: Vec<(u32, u64)>,
    floats: Vec<(u32, u64)>,
    vectors: Vec<(u32, u64)>,
    pub aggregate_align: u64,
}

const DEFAULT_POINTER: (Type, u64) = (Type::I64, 8);
const MAX_SPECIFICATIONS: usize = 256;

impl DataLayout {
    /// Reads a layout over LLVM's defaults, or says what is wrong with it.
    pub fn parse(text: &str) -> Result<DataLayout, String> {
        let mut layout = DataLayout {
            pointers: Vec::new(),
            indices: Vec::new(),
            integers: vec![(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)],
            floats: Vec::new(),
            vectors: Vec::new(),
            aggregate_align: 1,
        };
        for (index, specification) in text.split('-').enumerate() {
            if index == MAX_SPECIFICATIONS {
                return Err(format!(
                    "a data layout has at most {MAX_SPECIFICATIONS} parts"
                ));
            }
            if specification == "E" {
                return Err("big-endian data layouts are not supported".into());
            }
            layout
                .add(specification)
                .ok_or_else(|| format!("cannot read `{specification}` in the data layout"))?;
        }
        Ok(layout)
    }

    fn add(&mut self, specification: &str) -> Option<()> {
        let Some((letter @ ("p" | "i" | "f" | "v" | "a"), rest)) =
            specification.split_at_checked(1)
        else {
            // The byte order, and what concerns the stack, functions, symbols and optimizers.
            let is_known = |letter| "eSsPFGAmn".contains(letter);
            return specification
                .chars()
                .next()
                .is_none_or(is_known)
                .then_some(());
        };
        let mut fields = rest.split(':');
        let key = match fields.next()?.trim_start_matches(['u', 'e']) {
            "" => 0,
            number => number.parse().ok()?,
        };
        let mut number = || fields.next()?.parse::<u32>().ok();
        let bytes = |bits: u32| Some(u64::from(bits / 8).max(1)).filter(|it| it.is_power_of_two());
        match letter {
            "p" => {
                // A pointer that is wider than any integer is an error only where it is used.
                let ty = Type::int(number()?).unwrap_or(Type::VOID);
                self.pointers.push((key, (ty, bytes(number()?)?)));
                let [_preferred, index] = [number(), number()];
                let index = index
                    .and_then(Type::int)
                    .filter(|it| it.width() < ty.width());
                self.indices.push((key, index.unwrap_or(ty)));
            }
            "i" => self.integers.push((key, bytes(number()?)?)),
            "f" => self.floats.push((key, bytes(number()?)?)),
            "v" => self.vectors.push((key, bytes(number()?)?)),
            _ => self.aggregate_align = bytes(number()?)?,
        }
        Some(())
    }

    /// The integer type of a pointer, void if there is none so wide, and its alignment.
    pub fn pointer(&self, address_space: u32) -> (Type, u64) {
        let stated = find(&self.pointers, address_space).or_else(|| find(&self.pointers, 0));
        stated.unwrap_or(DEFAULT_POINTER)
    }

    /// The type of an offset from a pointer, if it is narrower than the pointer.
    pub fn narrow_index(&self, address_space: u32) -> Option<Type> {
        let stated = find(&self.indices, address_space).or_else(|| find(&self.indices, 0));
        stated.filter(|it| *it != self.pointer(address_space).0)
    }

    pub fn scalar_align(&self, ty: Type) -> u64 {
        match ty.is_float() {
            true => find(&self.floats, ty.width()).unwrap_or(natural_align(ty)),
            false => self.integer_align(ty.width()),
        }
    }

    /// That of the next wider integer that the layout names, or else of the widest.
    pub fn integer_align(&self, bits: u32) -> u64 {
        let widths = self.integers.iter().map(|(width, _)| *width);
        let next_wider = widths.clone().filter(|width| *width >= bits).min();
        (next_wider.or(widths.max()))
            .and_then(|width| find(&self.integers, width))
            .expect("LLVM's defaults name some integers")
    }

    /// `ty` is a scalar if the vector has one lane.
    pub fn vector_align(&self, ty: Type) -> u64 {
        find(&self.vectors, ty.size_in_bits()).unwrap_or(natural_align(ty))
    }
}

fn natural_align(ty: Type) -> u64 {
    ty.size_in_bytes().next_power_of_two().into()
}

fn find<T: Copy>(entries: &[(u32, T)], key: u32) -> Option<T> {
    entries
        .iter()
        .rfind(|entry| entry.0 == key)
        .map(|entry| entry.1)
}
