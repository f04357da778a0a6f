//! Imports go one way between the modules of a crate, as they do between crates.
//!
//! An import counts against the module that defines the item, whichever module re-exports it.
//! A module's own file is a sibling of its children, and may re-export their items freely.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree, Visibility};

type Segments = Vec<String>;
/// For each module, the path behind each imported name, and all the paths that it depends on.
type Modules = BTreeMap<Segments, (BTreeMap<String, Segments>, BTreeSet<Segments>)>;

fn load(file: &Path, folder: &Path, name: Segments, modules: &mut Modules) {
    let (mut names, mut paths) = (BTreeMap::new(), BTreeSet::new());
    let text = std::fs::read_to_string(file).unwrap();
    for item in syn::parse_file(&text).unwrap().items {
        match item {
            Item::Mod(child) if child.ident != "tests" => {
                let name = [&name[..], &[child.ident.to_string()]].concat();
                let folder = folder.join(child.ident.to_string());
                let files = [folder.with_extension("rs"), folder.join("mod.rs")];
                if let Some(file) = files.iter().find(|it| it.exists()) {
                    load(file, &folder, name, modules);
                }
            }
            Item::Mod(_) => {}
            Item::Use(it) => flatten(&it.tree, &[], &mut |name, path| {
                let is_outward = path[0] == "crate" || path[0] == "super";
                let counts = is_outward || matches!(it.vis, Visibility::Inherited);
                paths.extend(counts.then(|| path.clone()));
                names.insert(name, path);
            }),
            item => scan(item.into_token_stream(), &mut paths),
        }
    }
    modules.insert(name, (names, paths));
}

fn flatten(tree: &UseTree, prefix: &[String], add: &mut impl FnMut(String, Segments)) {
    let with = |last: &syn::Ident| [prefix, &[last.to_string()]].concat();
    match tree {
        UseTree::Path(it) => flatten(&it.tree, &with(&it.ident), add),
        UseTree::Group(it) => it.items.iter().for_each(|it| flatten(it, prefix, add)),
        UseTree::Name(it) if it.ident == "self" => {
            add(prefix.last().unwrap().into(), prefix.into())
        }
        UseTree::Name(it) => add(it.ident.to_string(), with(&it.ident)),
        UseTree::Rename(it) => add(it.rename.to_string(), with(&it.ident)),
        UseTree::Glob(_) => add("*".into(), [prefix, &["*".into()]].concat()),
    }
}

/// Reads tokens, since a syntax tree hides the paths in the arguments of a macro.
fn scan(tokens: TokenStream, paths: &mut BTreeSet<Segments>) {
    let (mut path, mut separator) = (Segments::new(), String::new());
    for token in tokens {
        match token {
            TokenTree::Punct(it) => separator.push(it.as_char()),
            TokenTree::Group(it) => scan(it.stream(), paths),
            word => {
                path.retain(|_| separator == "::");
                path.push(word.to_string());
                paths.insert(path.clone());
                separator.clear();
            }
        }
    }
}

/// The module that defines the item at `path`, as seen from `module`, and the item's name.
fn resolve(all: &Modules, mut module: Segments, path: &[String]) -> Option<(Segments, String)> {
    let (first, rest) = path.split_first()?;
    let child = [&module, &path[..1]].concat();
    let is_child = all.contains_key(&child);
    match (first.as_str(), all[&module].0.get(first)) {
        ("crate", _) => module.clear(),
        ("super", _) => drop(module.pop()),
        ("self", _) => {}
        (_, name) if is_child && (name.is_none() || !rest.is_empty()) => module = child,
        (_, Some(to)) if is_child || to[0] != *first => {
            return resolve(all, module, &[to, rest].concat());
        }
        _ => return Some((module, first.clone())),
    }
    resolve(all, module, rest)
}

/// Each import that lies on a cycle between siblings.
fn cycles(all: &Modules) -> Vec<String> {
    let mut edges = BTreeMap::<_, BTreeMap<_, BTreeSet<String>>>::new();
    for (from, (_, paths)) in all {
        let imports = paths.iter().filter_map(|it| resolve(all, from.clone(), it));
        for (to, item) in imports.filter(|it| it.0 != *from) {
            let depth = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            let [a, b] = [from, &to].map(|it| (depth, it[..it.len().min(depth + 1)].to_vec()));
            let import = format!("{} uses {}::{item}", from.join("::"), to.join("::"));
            (edges.entry(a).or_default().entry(b).or_default()).insert(import);
        }
    }
    let mut found = Vec::new();
    for (start, successors) in &edges {
        for (next, imports) in successors {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![next]);
            while let Some(module) = pending.pop() {
                let successors = edges.get(module).into_iter().flat_map(BTreeMap::keys);
                pending.extend(successors.filter(|it| seen.insert(*it)));
            }
            found.extend(imports.iter().filter(|_| seen.contains(start)).cloned());
        }
    }
    found
}

#[test]
fn no_modules_import_each_other() {
    let mut found = Vec::new();
    for pattern in [
        "../*/src/[lm]*.rs",
        "../crates/*/src/lib.rs",
        "../crates/*/main.rs",
    ] {
        let is_root = |it: &PathBuf| it.ends_with("lib.rs") || it.ends_with("main.rs");
        let roots = Vec::from_iter(glob::glob(pattern).unwrap().flatten().filter(is_root));
        assert!(!roots.is_empty(), "no crate matches {pattern}");
        for root in roots {
            let mut modules = Modules::new();
            load(&root, root.parent().unwrap(), vec![], &mut modules);
            found.extend((cycles(&modules).iter()).map(|it| format!("{}: {it}", root.display())));
        }
    }
    assert!(found.is_empty(), "import cycles:\n{}", found.join("\n"));
}
