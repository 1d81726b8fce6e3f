//! No files of a crate import each other in a circle.
//!
//! A file imports the files that define the names it uses. Re-exports are followed, and test code is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex_lite::Regex;

/// A comment, a string, a character, a word, `::` or any other sign.
const TOKEN: &str = r###"//.*|r##"(?s:.*?)"##|r#"(?s:.*?)"#|r"[^"]*"|"(?s:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\w+|::|\S"###;

/// The segments of a path such as `crate::a::B`.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// The names that `use` brings in.
    bound: BTreeMap<String, Segments>,
    used: Vec<Segments>,
}

/// The modules of a crate, by their paths from its root.
#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn read(&mut self, name: &[String], file: &Path, children: &Path) {
        let (text, pattern) = (std::fs::read_to_string(file).unwrap(), Regex::new(TOKEN).unwrap());
        let tokens = pattern.find_iter(&text).map(|found| found.as_str()).filter(|token| !token.starts_with("//"));
        self.scan(name, file, children, &Vec::from_iter(tokens));
    }

    fn scan(&mut self, name: &[String], file: &Path, children: &Path, tokens: &[&str]) {
        let (mut module, mut at) = (Module { file: file.into(), ..Module::default() }, 0);
        while at < tokens.len() {
            let (before, rest) = (tokens[..at].last().copied().unwrap_or(""), &tokens[at..]);
            at += match *rest {
                ["#", "[", "cfg", "(", "test" | "doctest", ")", ..] => item_length(rest),
                ["mod", child, opening, ..] => {
                    let (name, folder) = ([name, &[child.into()]].concat(), children.join(child));
                    match (opening, folder.with_extension("rs")) {
                        ("{", _) => self.scan(&name, file, &folder, &rest[3..item_length(rest)]),
                        (_, file) if file.exists() => self.read(&name, &file, &folder),
                        _ => self.read(&name, &folder.join("mod.rs"), &folder),
                    }
                    item_length(rest)
                }
                ["use", next, ..] if next != "<" => {
                    let length = rest.iter().position(|&token| token == ";").unwrap();
                    let bound = bindings(&rest[1..=length]);
                    if !["pub", ")"].contains(&before) {
                        module.used.extend(bound.values().cloned());
                    }
                    module.bound.extend(bound);
                    length
                }
                [_, ":", ..] => 1,
                _ if [".", "::", "fn"].contains(&before) && !tokens[..at].ends_with(&[".", "."]) => 1,
                _ => {
                    let further = rest[1..].chunks_exact(2).take_while(|pair| pair[0] == "::").map(|pair| pair[1]);
                    module.used.push([rest[0]].into_iter().chain(further).map(String::from).collect());
                    1
                }
            };
        }
        self.0.insert(name.into(), module);
    }

    /// The file that defines what `path` means in the module `name`. `None` for a module or another crate's item.
    fn definer(&self, name: &[String], path: &[String]) -> Option<&Path> {
        let (module, (first, rest)) = (&self.0[name], path.split_first()?);
        let child = [name, &path[..1]].concat();
        // A macro is exported under its own name, and a function may have the name of its module.
        let bound = module.bound.get(first).filter(|bound| bound[0] != *first || bound.len() > 1 && rest.is_empty());
        match (first.as_str(), bound) {
            ("crate", _) => self.definer(&[], rest),
            ("super", _) => self.definer(name.split_last()?.1, rest),
            ("self", _) => self.definer(name, rest),
            (_, Some(bound)) => self.definer(name, &[bound, rest].concat()),
            _ if self.0.contains_key(&child) => self.definer(&child, rest),
            _ => (rest.is_empty() || first.starts_with(char::is_uppercase)).then_some(&module.file),
        }
    }

    /// The strongly connected components of two files or more.
    fn circles(&self) -> BTreeSet<Vec<PathBuf>> {
        let mut reach = BTreeMap::<&Path, BTreeSet<&Path>>::new();
        for (name, module) in &self.0 {
            reach.entry(&module.file).or_default().extend(module.used.iter().flat_map(|path| self.definer(name, path)));
        }
        for middle in self.0.values().map(|module| &*module.file) {
            let further = reach[middle].clone();
            reach.values_mut().filter(|files| files.contains(middle)).for_each(|files| files.extend(&further));
        }
        let circle =
            |file| reach[file].iter().filter(|&other| reach[other].contains(file)).map(PathBuf::from).collect();
        reach.keys().map(circle).filter(|files: &Vec<_>| files.len() > 1).collect()
    }
}

/// How many tokens the item at the start takes.
fn item_length(tokens: &[&str]) -> usize {
    let mut depth = 0;
    let is_last = |token: &&str| {
        depth += i32::from(["{", "(", "["].contains(token)) - i32::from(["}", ")", "]"].contains(token));
        depth == 0 && [";", "}"].contains(token)
    };
    tokens.iter().position(is_last).unwrap() + 1
}

/// The names that the tree of a `use` binds, with their paths.
fn bindings(tree: &[&str]) -> BTreeMap<String, Segments> {
    let (mut bound, mut path, mut groups) = (BTreeMap::new(), Segments::new(), vec![0]);
    for (index, &token) in tree.iter().enumerate() {
        match token {
            "{" => groups.push(path.len()),
            "}" => drop(groups.pop()),
            "," => path.truncate(groups[groups.len() - 1]),
            "::" | "as" | ";" => {}
            _ => {
                let is_alias = tree[..index].ends_with(&["as"]);
                path.extend((!is_alias && (token != "self" || path.is_empty())).then(|| token.into()));
                if !["::", "as"].contains(&tree[index + 1]) {
                    bound.insert(if is_alias { token.into() } else { path[path.len() - 1].clone() }, path.clone());
                }
            }
        }
    }
    bound
}

/// The circles of every crate in or under a folder.
fn circles_under(folder: &Path) -> Vec<Vec<PathBuf>> {
    let mut circles = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            circles.extend(circles_under(&path));
        } else if path.ends_with("src/lib.rs") || path.ends_with("src/main.rs") {
            let mut modules = Crate::default();
            modules.read(&[], &path, folder);
            circles.extend(modules.circles());
        }
    }
    circles
}

#[test]
fn no_files_import_each_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap();
    let circles = ["crates", "python/src"].map(|folder| circles_under(&root.join(folder))).concat();
    assert!(circles.is_empty(), "the files of each list import each other: {circles:#?}");
}

#[test]
fn a_circle_is_found_through_re_exports_and_inline_paths() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("src");
    std::fs::create_dir_all(source.join("b")).unwrap();
    let circles_with = |last: &str| {
        let root = "mod a; mod b; pub use {a::A as Renamed, b::C};";
        let files =
            [("lib", root), ("a", "use crate::{b::{self, B}};"), ("b/mod", "mod c; pub use c::C; struct B(C);")];
        for (name, text) in files.into_iter().chain([("b/c", last)]) {
            std::fs::write(source.join(name).with_extension("rs"), text).unwrap();
        }
        circles_under(folder.path())
    };
    let circle = |names: &[&str]| [Vec::from_iter(names.iter().map(|name| source.join(name)))];
    assert_eq!(circles_with("struct C(crate::Renamed);"), circle(&["a.rs", "b/c.rs", "b/mod.rs"]));
    assert_eq!(circles_with("use super::B;"), circle(&["b/c.rs", "b/mod.rs"]));
    assert!(
        circles_with("// super::B\nconst C: &str = \"super::B\"; #[cfg(test)] mod t { use crate::a::A; }").is_empty()
    );
}
