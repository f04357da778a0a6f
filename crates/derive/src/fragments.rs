//! The pattern file's own fragments of one integer, so that derived rules can use their names.

use dagsel_matcher_gen::{Dag, DagArg, Record, Records};
use dagsel_runtime::ir::{Op, OpClass, Type};

use crate::samples;
use crate::tree::{MOST_NODES, MOST_VARIABLES, Tree};

/// How deeply fragments may use each other.
const MOST_DEPTH: usize = 16;

/// A fragment at one type.
struct Fragment {
    name: String,
    /// Whether it is written `name:$c`. Its body is then its guard.
    is_leaf: bool,
    /// In terms of variable 0.
    body: Tree,
    argument: Tree,
    /// Its values on the samples of its argument.
    values: Vec<Option<u64>>,
}

pub struct Fragments(Vec<Fragment>);

fn values(body: &Tree, argument: Type) -> Vec<Option<u64>> {
    let samples = samples::constants(argument).into_iter();
    samples
        .map(|it| body.evaluate(&[it; MOST_VARIABLES]))
        .collect()
}

impl Fragments {
    pub fn new(records: &Records, types: &[Type]) -> Fragments {
        let mut fragments = Vec::new();
        for record in records
            .derived_from("PatFrags")
            .filter(|it| !it.is_anonymous())
        {
            for &ty in types.iter().filter(|it| it.is_int()) {
                let argument = Tree::value(0, ty);
                let leaf = leaf_guard(record, &argument);
                let is_leaf = leaf.is_some();
                let body = leaf.or_else(|| call(record, std::slice::from_ref(&argument), ty, 0));
                if let Some(body) = body.filter(|it| it.size > 1) {
                    let (name, values) = (record.name().to_owned(), values(&body, ty));
                    fragments.push(Fragment {
                        name,
                        is_leaf,
                        body,
                        argument,
                        values,
                    });
                }
            }
        }
        Fragments(fragments)
    }

    /// A fragment that gives a term, with its argument. A constant term may be written in any way
    /// that has its values, but a left side must keep its shape.
    pub fn for_term(&self, term: &Tree) -> Option<(&str, Tree)> {
        let mut arguments = Vec::from_iter(term.nodes().skip(1).filter(|it| it.bits().is_none()));
        arguments.sort_by_key(|it| it.size);
        arguments.into_iter().find_map(|argument| {
            let found = self.find(term, argument, false)?;
            Some((found, argument.clone()))
        })
    }

    /// A leaf whose guard is this test of a matched constant.
    pub fn for_guard(&self, guard: &Tree, constant: &Tree) -> Option<&str> {
        self.find(guard, constant, true)
    }

    fn find(&self, term: &Tree, argument: &Tree, is_leaf: bool) -> Option<&str> {
        let variable = Tree::value(MOST_VARIABLES - 1, argument.ty);
        let body = term.replace(argument, &variable);
        if body.variables() != [variable.clone()] || !argument.ty.is_int() || !body.is_arithmetic()
        {
            return None;
        }
        // A name for one operation would hide more than it says.
        let by_value =
            (term.is_constant() && (is_leaf || body.size > 3)).then(|| values(&body, argument.ty));
        let mut alike = self.0.iter().filter(|it| {
            it.is_leaf == is_leaf && it.argument.ty == argument.ty && it.body.ty == term.ty
        });
        let found = alike.find(|it| {
            by_value.as_ref() == Some(&it.values)
                || it.body.substitute(std::slice::from_ref(&variable)) == body
        });
        Some(&found?.name)
    }
}

fn only_term(fragment: Record<'_>) -> Option<Dag<'_>> {
    let mut terms = fragment.field("Fragments")?.as_list()?;
    terms.next().filter(|_| terms.next().is_none())?.as_dag()
}

fn guard_of(fragment: Record<'_>) -> Option<Dag<'_>> {
    fragment
        .field("Guard")?
        .as_dag()
        .filter(|it| it.args().len() > 0)
}

/// The guard of a fragment such as `ImmLeaf<i32, guard>` or `PatLeaf<(imm:$c), guard>`.
fn leaf_guard(fragment: Record, constant: &Tree) -> Option<Tree> {
    let term = only_term(fragment)?;
    let head = term.operator().as_record()?.name();
    let name = match Vec::from_iter(term.args())[..] {
        [] if head == "imm" => term.operator_name()?,
        [only]
            if only.value.as_record()?.name() == "imm"
                && Type::from_name(head) == Some(constant.ty) =>
        {
            only.name?
        }
        _ => return None,
    };
    Reader {
        names: &[(name, constant.clone())],
        depth: 0,
    }
    .dag(guard_of(fragment)?, constant.ty)
}

fn call(fragment: Record, arguments: &[Tree], ty: Type, depth: usize) -> Option<Tree> {
    let parameters = fragment.field("Operands")?.as_dag()?.args();
    if parameters.len() != arguments.len() || guard_of(fragment).is_some() || depth == MOST_DEPTH {
        return None;
    }
    let names = parameters.zip(arguments).map(|(parameter, argument)| {
        let stated = parameter
            .value
            .as_record()
            .map(Record::name)
            .filter(|it| *it != "node");
        let fits = stated.is_none_or(|it| Type::from_name(it) == Some(argument.ty));
        fits.then_some((parameter.name?, argument.clone()))
    });
    Reader {
        names: &names.collect::<Option<Vec<_>>>()?,
        depth,
    }
    .dag(only_term(fragment)?, ty)
}

/// Reads the terms in which every number has one type.
struct Reader<'a> {
    names: &'a [(&'a str, Tree)],
    depth: usize,
}

impl Reader<'_> {
    fn argument(&self, argument: DagArg, ty: Type) -> Option<Tree> {
        match (argument.value.as_dag(), argument.value.as_int()) {
            (Some(dag), _) => self.dag(dag, ty),
            (_, Some(number)) => Some(Tree::literal(number as u64, ty)),
            _ if argument.value.is_unset() => Some(
                self.names
                    .iter()
                    .find(|it| Some(it.0) == argument.name)?
                    .1
                    .clone(),
            ),
            _ => None,
        }
    }

    fn dag(&self, dag: Dag, ty: Type) -> Option<Tree> {
        let head = dag.operator().as_record()?;
        let mut operands: Vec<_> = dag
            .args()
            .map(|it| self.argument(it, ty))
            .collect::<Option<_>>()?;
        let first = operands.first()?.clone();
        if head.is_a("PatFrags") {
            return call(head, &operands, ty, self.depth + 1).filter(|it| it.size <= MOST_NODES);
        } else if head.name() == "bit_width" {
            return Some(Tree::literal(first.width() as u64, ty));
        } else if let Some(stated) = Type::from_name(head.name()) {
            return (stated == first.ty).then_some(first);
        }
        let op = Op::from_name(head.field("Opcode")?.as_str()?)?;
        if let [a, b] = &mut operands[..]
            && a.ty == Type::I1
            && let Some(bits) = b.bits()
        {
            *b = Tree::literal(bits, Type::I1);
        }
        let is_uniform =
            operands.iter().all(|it| it.ty == first.ty) && op.arity() == Some(operands.len());
        let ty = match op.class() {
            OpClass::Lanewise if is_uniform => first.ty,
            OpClass::Compare if is_uniform => Type::I1,
            _ => return None,
        };
        Some(Tree::operation(op, ty, operands).folded())
    }
}
