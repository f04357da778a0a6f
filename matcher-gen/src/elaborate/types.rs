//! The value types that a pattern file knows, sets of them, and relations between them.

use std::ops::{BitAnd, BitOr};

use dagsel_runtime::description::RegisterClass;
use dagsel_runtime::ir::Type;

use super::limits;

/// A set of positions in the [`Universe`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TypeSet([u64; (limits::TYPES + 1).div_ceil(64)]);

impl TypeSet {
    pub fn single(position: usize) -> TypeSet {
        let mut set = TypeSet::default();
        set.0[position / 64] = 1 << (position % 64);
        set
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn is_empty(self) -> bool {
        self == TypeSet::default()
    }

    pub fn positions(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (index, word) = self.0.iter_mut().enumerate().find(|it| *it.1 != 0)?;
            let bit = word.trailing_zeros() as usize;
            *word &= *word - 1;
            Some(index * 64 + bit)
        })
    }
}

impl BitAnd for TypeSet {
    type Output = TypeSet;

    fn bitand(self, other: TypeSet) -> TypeSet {
        TypeSet(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl BitOr for TypeSet {
    type Output = TypeSet;

    fn bitor(self, other: TypeSet) -> TypeSet {
        TypeSet(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl FromIterator<TypeSet> for TypeSet {
    fn from_iter<I: IntoIterator<Item = TypeSet>>(sets: I) -> TypeSet {
        sets.into_iter().fold(TypeSet::default(), BitOr::bitor)
    }
}

/// A relation between two types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    SameSize,
    SameLanes,
    ElementOf,
    Narrower,
    HalfOf,
    MaskOf,
    /// They are equal, or one register class holds both.
    SharesRegister,
}

impl Relation {
    const ALL: [Relation; 7] = [
        Relation::SameSize,
        Relation::SameLanes,
        Relation::ElementOf,
        Relation::Narrower,
        Relation::HalfOf,
        Relation::MaskOf,
        Relation::SharesRegister,
    ];

    fn holds(self, a: Type, b: Type, classes: &[RegisterClass]) -> bool {
        let same_lanes = a.lanes() == b.lanes();
        match self {
            Relation::SameSize => a.width() > 0 && a.size_in_bits() == b.size_in_bits(),
            Relation::SameLanes => same_lanes,
            Relation::ElementOf => b.is_vector() && a == b.element(),
            Relation::Narrower => same_lanes && a.width() < b.width(),
            Relation::HalfOf => same_lanes && a.width() * 2 == b.width(),
            Relation::MaskOf => same_lanes && a.element() == Type::I1,
            Relation::SharesRegister => {
                a == b || (classes.iter()).any(|it| it.types.contains(&a) && it.types.contains(&b))
            }
        }
    }

    /// Completes "the first must ... the second".
    pub fn demand(self) -> &'static str {
        match self {
            Relation::SameSize => "have as many bits as",
            Relation::SameLanes => "have as many lanes as",
            Relation::ElementOf => "be the element type of",
            Relation::Narrower => "be narrower than",
            Relation::HalfOf => "be half as wide as",
            Relation::MaskOf => "be an `i1` for each lane of",
            Relation::SharesRegister => "share a register class with",
        }
    }
}

/// Void, and every type that has a record.
pub(super) struct Universe {
    types: Vec<Type>,
    /// By relation and first type, the second types that it holds for.
    related: Vec<Vec<TypeSet>>,
    pub all: TypeSet,
    /// All but void.
    pub values: TypeSet,
    pub integers: TypeSet,
    pub floats: TypeSet,
    pub vectors: TypeSet,
    /// The types that a constant can have.
    pub scalars: TypeSet,
}

impl Universe {
    /// There are at most [`limits::TYPES`] distinct `declared` types.
    pub fn new(declared: &[Type], classes: &[RegisterClass]) -> Universe {
        let mut types = [&[Type::VOID], declared].concat();
        types.sort();
        types.dedup();
        let related_to = |relation: Relation, a| filter(&types, |b| relation.holds(a, b, classes));
        Universe {
            related: (Relation::ALL.iter())
                .map(|&relation| types.iter().map(|&a| related_to(relation, a)).collect())
                .collect(),
            all: filter(&types, |_| true),
            values: filter(&types, |ty| ty != Type::VOID),
            integers: filter(&types, Type::is_int),
            floats: filter(&types, Type::is_float),
            vectors: filter(&types, Type::is_vector),
            scalars: filter(&types, |ty| ty.width() > 0 && !ty.is_vector()),
            types,
        }
    }

    pub fn filter(&self, keep: impl Fn(Type) -> bool) -> TypeSet {
        filter(&self.types, keep)
    }

    pub fn only(&self, ty: Type) -> TypeSet {
        (self.types.binary_search(&ty)).map_or(TypeSet::default(), TypeSet::single)
    }

    pub fn set(&self, types: &[Type]) -> TypeSet {
        types.iter().map(|&ty| self.only(ty)).collect()
    }

    pub fn members(&self, set: TypeSet) -> impl Iterator<Item = Type> {
        set.positions().map(|position| self.types[position])
    }

    /// The members of `first` and of `second` that are related to some member of the other.
    pub fn narrow(&self, relation: Relation, first: TypeSet, second: TypeSet) -> [TypeSet; 2] {
        let mut kept = [TypeSet::default(); 2];
        for position in first.positions() {
            let partners = self.related[relation as usize][position] & second;
            if !partners.is_empty() {
                kept = [kept[0] | TypeSet::single(position), kept[1] | partners];
            }
        }
        kept
    }

    /// The types that a register which holds `ty` may hold too.
    pub fn sharing_register_with(&self, ty: Type) -> TypeSet {
        self.narrow(Relation::SharesRegister, self.only(ty), self.all)[1]
    }

    pub fn describe(&self, set: TypeSet) -> String {
        let kinds = [
            (self.only(Type::VOID), "a block"),
            (self.values, "a value"),
            (self.integers, "an integer"),
            (self.integers & self.scalars, "a scalar integer"),
            (self.floats, "a float"),
            (self.floats & self.scalars, "a scalar float"),
            (self.vectors, "a vector"),
            (self.scalars, "a scalar"),
        ];
        if let Some((_, kind)) = kinds.iter().find(|(members, _)| *members == set) {
            return (*kind).to_owned();
        }
        let names: Vec<_> = self.members(set).map(|ty| format!("`{ty}`")).collect();
        match &names[..] {
            [] => "no type".to_owned(),
            [only] => only.clone(),
            [first @ .., last] if first.len() < 6 => format!("{} or {last}", first.join(", ")),
            _ => format!("{} or {} others", names[..4].join(", "), names.len() - 4),
        }
    }
}

fn filter(types: &[Type], keep: impl Fn(Type) -> bool) -> TypeSet {
    (0..types.len())
        .filter(|&position| keep(types[position]))
        .map(TypeSet::single)
        .collect()
}
