//! An operation's types as the page writes them, such as `I → J` with `J` wider.

use dagsel_matcher_gen::Record;

/// For each kind of type, the names of the first and the second that an operation has.
type Letters = [&'static str; 2];

/// `None` if the record is not as the prelude's classes make it.
pub fn signature(operation: Record) -> Option<String> {
    let Some(profile) = operation.field("TypeProfile") else {
        let term = operation.field("Fragments")?.as_list()?.next()?;
        return Some(format!("as `{}`", term.to_string().replace("?:", "")));
    };
    let profile = profile.as_record()?;
    let constraints = profile.field("Constraints")?.as_list()?;
    let constraints: Vec<_> = constraints
        .map(|it| it.as_record())
        .collect::<Option<_>>()?;
    let (results, operands) = (
        number(profile, "NumResults")?,
        number(profile, "NumOperands"),
    );
    let names = slot_names(&constraints, results, operands.unwrap_or(0))?;

    let list = |names: &[&str]| match names {
        [] => "()".to_owned(),
        _ => names.join(", "),
    };
    let operands = operands.map_or("...".to_owned(), |_| list(&names[results..]));
    let mut text = format!("`{operands} → {}`", list(&names[..results]));
    for (class, relation) in [
        ("SDTCisOpSmallerThanOp", "narrower than"),
        ("SDTCisHalfOf", "half of"),
        ("SDTCisSameSizeAs", "as large as"),
    ] {
        for &it in constraints.iter().filter(|it| it.is_a(class)) {
            let (subject, object) = (names[number(it, "Index")?], names[number(it, "Other")?]);
            text += &format!(", `{subject}` {relation} `{object}`");
        }
    }
    Some(text)
}

/// The type of each result, and then of each operand. Letters are given out in reading order.
fn slot_names<'r>(
    constraints: &[Record<'r>],
    results: usize,
    operands: usize,
) -> Option<Vec<&'r str>> {
    let mut groups: Vec<_> = (0..results + operands).collect();
    for &it in constraints.iter().filter(|it| it.is_a("SDTCisSameAs")) {
        let (kept, merged) = (groups[number(it, "Index")?], groups[number(it, "Other")?]);
        for group in groups.iter_mut().filter(|it| **it == merged) {
            *group = kept;
        }
    }
    let (mut names, mut taken) = (vec![None; groups.len()], Vec::new());
    for slot in (results..groups.len()).chain(0..results) {
        let group = groups[slot];
        if names[group].is_none() {
            let is_in_group = |slot: usize| groups[slot] == group;
            let options = constraints.iter().find_map(|&it| kind(it, is_in_group));
            let [first, second] = options.unwrap_or(["T", "U"]);
            taken.push(first);
            let is_second = taken.iter().filter(|&&it| it == first).count() > 1;
            names[group] = Some(if is_second { second } else { first });
        }
    }
    groups.into_iter().map(|group| names[group]).collect()
}

/// What a constraint calls the type of some slots, if it says what kind of type they have.
fn kind<'r>(constraint: Record<'r>, is_meant: impl Fn(usize) -> bool) -> Option<[&'r str; 2]> {
    const KINDS: [(&str, &str, Letters); 8] = [
        ("SDTCisInt", "Index", ["I", "J"]),
        ("SDTCisFP", "Index", ["F", "G"]),
        ("SDTCisVec", "Index", ["V"; 2]),
        ("SDTCisEltOfVec", "Other", ["V"; 2]),
        ("SDTCisEltOfVec", "Index", ["lane"; 2]),
        ("SDTCisMaskOf", "Index", ["mask"; 2]),
        ("SDTCisPtrTy", "Index", ["iptr"; 2]),
        ("SDTCisBlock", "Index", ["block"; 2]),
    ];
    let is_about = |field| number(constraint, field).is_some_and(&is_meant);
    if constraint.is_a("SDTCisVT") && is_about("Index") {
        return Some([constraint.field("Allowed")?.as_record()?.name(); 2]);
    }
    let mut kinds = KINDS.into_iter();
    let found = kinds.find(|(class, field, _)| constraint.is_a(class) && is_about(field));
    found.map(|(_, _, letters)| letters)
}

/// `None` if it is negative.
fn number(record: Record, field: &str) -> Option<usize> {
    record.field(field)?.as_int()?.try_into().ok()
}
