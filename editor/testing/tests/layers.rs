//! Dependencies point one way: between the crates, and between the top modules of each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use petgraph::graphmap::DiGraphMap;
use proc_macro2::{TokenStream, TokenTree};

/// Each crate of the workspace, without its `limber-`, and those of ours that its library may use.
const LAYERS: &[(&str, &[&str])] = &[
    ("pose", &[]),
    ("format", &[]),
    ("runtime", &["pose", "format"]),
    ("capi", &["runtime"]),
    ("rapier", &["runtime"]),
    ("import", &["pose", "format"]),
    ("files", &["import"]),
    ("document", &["files", "import", "format", "runtime"]),
    ("teams", &["files", "import", "document"]),
    ("project", &["files", "import", "runtime", "document", "teams"]),
    ("debug", &["files", "import", "runtime", "document", "project"]),
    ("limber", &["runtime", "rapier", "import", "files", "document", "teams", "project", "debug"]),
    ("testing", &["runtime", "import", "document", "teams", "project", "debug"]),
    ("mannequin", &["import"]),
];

fn packages() -> Vec<serde_json::Value> {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    let output = cargo.args(["metadata", "--no-deps", "--format-version=1"]).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    metadata["packages"].as_array().unwrap().clone()
}

fn short_name(package: &serde_json::Value) -> &str {
    package["name"].as_str().unwrap().trim_start_matches("limber-")
}

#[test]
fn a_crate_uses_only_the_crates_below_it() {
    let mut forbidden = Vec::new();
    for package in packages() {
        let name = short_name(&package);
        let (_, allowed) =
            LAYERS.iter().find(|layer| layer.0 == name).unwrap_or_else(|| panic!("give {name} a layer"));
        for used in package["dependencies"].as_array().unwrap() {
            if used["path"].is_string() && used["kind"] != "dev" && !allowed.contains(&short_name(used)) {
                forbidden.push(format!("{name} uses {}", short_name(used)));
            }
        }
    }
    assert_eq!(forbidden, [""; 0]);
}

fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

fn is_sign(token: Option<&TokenTree>, sign: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == sign)
}

/// The names at the crate's root that code mentions. `depth` is how many modules deep it lies.
fn root_names(code: TokenStream, depth: usize, found: &mut BTreeSet<String>) {
    let tokens = Vec::from_iter(code);
    for (at, token) in tokens.iter().enumerate() {
        let before = |steps: usize| tokens.get(at.wrapping_sub(steps));
        if let TokenTree::Group(group) = token {
            let is_module = is_word(before(2), "mod");
            // Unit tests may use anything.
            if !(is_module && is_word(before(1), "tests")) {
                root_names(group.stream(), depth + usize::from(is_module), found);
            }
        }
        // A step of a path is three tokens: a name and two colons.
        let is_step =
            |step: usize, word| is_word(before(3 * step), word) && is_sign(before(3 * step - 1), ':');
        if !is_step(1, "crate") && !(1..=depth).all(|step| is_step(step, "super")) {
            continue;
        }
        match token {
            TokenTree::Group(list) => {
                let list = Vec::from_iter(list.stream());
                let paths = list.split(|token| is_sign(Some(token), ','));
                found.extend(paths.filter_map(|path| Some(path.first()?.to_string())));
            }
            name => found.extend([name.to_string()]),
        }
    }
}

fn words(code: &[TokenTree]) -> Vec<String> {
    let of = |token: &TokenTree| match token {
        TokenTree::Ident(ident) => vec![ident.to_string()],
        TokenTree::Group(group) => words(&Vec::from_iter(group.stream())),
        _ => Vec::new(),
    };
    code.iter().flat_map(of).collect()
}

/// The groups of top modules that use each other, among files that are given by their paths below `src`.
fn cycles(files: &BTreeMap<PathBuf, String>) -> Vec<BTreeSet<String>> {
    let top = |path: &Path| path.with_extension("").iter().next().unwrap().to_string_lossy().into_owned();
    let modules: BTreeSet<String> = files.keys().map(|path| top(path)).collect();
    // What the root exports counts as its module's.
    let mut homes: BTreeMap<String, String> = BTreeMap::new();
    let root = Vec::from_iter(files[Path::new("lib.rs")].parse::<TokenStream>().unwrap());
    for statement in root.split(|token| is_sign(Some(token), ';')) {
        let used = words(statement.split(|token| is_word(Some(token), "use")).nth(1).unwrap_or_default());
        let mut used = used.into_iter().skip_while(|word| word == "self" || word == "crate");
        if let Some(module) = used.next().filter(|word| modules.contains(word)) {
            homes.extend(used.map(|name| (name, module.clone())));
        }
    }
    homes.extend(modules.iter().map(|module| (module.clone(), module.clone())));

    let mut uses = DiGraphMap::<&str, ()>::new();
    for (path, code) in files.iter().filter(|(path, _)| *path != "lib.rs" && !path.ends_with("tests.rs")) {
        let mut names = BTreeSet::new();
        root_names(
            code.parse().unwrap(),
            path.iter().count() - usize::from(path.ends_with("mod.rs")),
            &mut names,
        );
        for used in names.iter().filter_map(|name| homes.get(name)) {
            uses.add_edge(&homes[&top(path)], used, ());
        }
    }
    let groups = petgraph::algo::tarjan_scc(&uses).into_iter().filter(|group| group.len() > 1);
    let edges = |group: Vec<&str>| {
        let inside = uses.all_edges().filter(|(a, b, _)| a != b && group.contains(a) && group.contains(b));
        inside.map(|(a, b, _)| format!("{a} uses {b}")).collect()
    };
    groups.map(edges).collect()
}

#[test]
fn no_top_modules_of_a_crate_form_a_cycle() {
    let mut found = BTreeMap::new();
    for package in packages() {
        let source = Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src");
        let paths = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
        let read = |path: PathBuf| {
            (path.strip_prefix(&source).unwrap().into(), std::fs::read_to_string(&path).unwrap())
        };
        let mut files: BTreeMap<PathBuf, String> =
            paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(read).collect();
        files.entry("lib.rs".into()).or_default();
        found.insert(short_name(&package).to_owned(), cycles(&files));
    }
    found.retain(|_, cycles| !cycles.is_empty());
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_cycle_is_found_however_its_paths_are_written() {
    let with = |file: &str, code: &str| {
        let files = [
            ("lib.rs", "mod a; mod b; pub use self::a::{Thing, Other};"),
            ("a.rs", "use crate::b::B;"),
            (file, code),
        ];
        cycles(&files.map(|(path, code)| (path.into(), code.to_owned())).into()).len()
    };
    for code in [
        "use crate::a::X;",
        "use super::{c, Other};",
        "fn f() { $crate::Thing::new() }",
        "mod m { use super::super::a; }",
    ] {
        assert_eq!(with("b.rs", code), 1, "{code}");
    }
    assert_eq!(with("b/c.rs", "use super::super::a;"), 1);
    assert_eq!(with("b/c.rs", "use super::a; /** [`crate::a`] */ mod tests { use crate::a; }"), 0);
}
