//! Keeps a name that a user's file and a built-in file both declare from meaning the wrong thing.

use dagsel_diagnostics::Diagnostic;

use super::Evaluator;
use crate::store::{Field, RecordId, Side};

impl Evaluator {
    /// A user's field of an unrelated type hides a built-in one that is marked `field`. That one
    /// stays under another name.
    pub(super) fn hide_built_in_field(&mut self, record: RecordId, added: &mut Field) {
        let store = &mut self.store;
        let Some(index) = store[record].position(added.name) else {
            return;
        };
        let known = store[record].fields[index];
        let (built_in, own) = match (known.side, added.side) {
            (Side::BuiltIn, Side::User) => (known, *added),
            (Side::User, Side::BuiltIn) => (*added, known),
            _ => return,
        };
        if !built_in.is_marked || store.is_convertible(own.ty, built_in.ty) {
            return;
        }
        let name = store.text(own.name).to_owned();
        let ty = store.show_type(built_in.ty).to_string();
        let message = format!("this `{name}` is no `{ty}`, so dagsel does not read it");
        let hidden = store.symbol(&format!("built-in {name}"));
        if store.hidden_fields.insert(own.name, hidden).is_none() {
            let warning = Diagnostic::warning(message).label(store.span(own.place), "");
            let help = "it hides the built-in field; give it that type, or another name";
            self.reports.push(warning.help(help));
        }
        match added.side {
            Side::BuiltIn => added.name = hidden,
            Side::User => store[record].fields[index].name = hidden,
        }
    }

    /// A computed name may come from either side, so it must not fit a def of each.
    pub(super) fn report_ambiguous_casts(&mut self) {
        let store = &self.store;
        let mut errors = Vec::new();
        for (&(name, ty), &place) in &self.casts {
            let [own, built_in] = [Side::User, Side::BuiltIn].map(|side| {
                let def = store.defs_by_name.declared(name, side);
                def.map(|it| &store[*it])
                    .filter(|it| store.is_subtype(it.ty, ty))
            });
            if let (Some(own), Some(_)) = (own, built_in) {
                let site = store.span(own.site());
                let message = format!(
                    "`{}` is already defined in a built-in file",
                    store.text(name)
                );
                let error = Diagnostic::error(message).label(site, "");
                errors.push(error.label(store.span(place), "this could mean either record"));
            }
        }
        errors.sort_by(|a, b| a.message().cmp(b.message()));
        self.reports.extend(errors);
    }
}
