//! The names that statements declare.

use grundy_core::{Error, Result, Source};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::KindId;
use crate::parse::syntax::{File, FunctionSyntax, Name};
use crate::{FieldType, Kind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Kind(KindId),
    Param(usize),
    Function(usize),
}

/// Kinds, params and functions, which share one set of names.
#[derive(Debug)]
pub(crate) struct Names {
    meanings: FxHashMap<String, Meaning>,
    pub(super) functions: Vec<FunctionSyntax>,
}

impl Names {
    /// Collects the declarations of a file, taking its functions. The kinds have no conditions yet.
    pub(super) fn declare(source: &Source, file: &mut File) -> Result<(Names, Vec<Kind>)> {
        let mut names = Names { meanings: FxHashMap::default(), functions: Vec::new() };
        let kinds = names.declare_kinds(source, file)?;
        let params = file.params.iter().enumerate().map(|(index, (name, _))| (name, Meaning::Param(index)));
        let functions = file.functions.iter().enumerate().map(|(index, it)| (&it.name, Meaning::Function(index)));
        for (name, meaning) in params.chain(functions) {
            if names.meanings.insert(name.text.clone(), meaning).is_some() {
                return Err(declared_twice(source, name));
            }
        }
        require_distinct(source, file.rules.iter().filter_map(|rule| rule.label.as_ref()))?;
        names.functions = std::mem::take(&mut file.functions);
        Ok((names, kinds))
    }

    fn declare_kinds(&mut self, source: &Source, file: &File) -> Result<Vec<Kind>> {
        require_distinct(source, file.kinds.iter().map(|kind| &kind.name))?;
        let of_rules = file.rules.iter().map(|rule| &rule.kind);
        let mut mentions: Vec<&Name> = file.kinds.iter().map(|kind| &kind.name).chain(of_rules).collect();
        mentions.sort_by_key(|name| name.span.start);
        let mut kinds = Vec::new();
        for name in mentions {
            if self.kind(&name.text).is_none() {
                self.meanings.insert(name.text.clone(), Meaning::Kind(kinds.len()));
                let name = name.text.clone();
                kinds.push(Kind { name, fields: Vec::new(), condition: None, condition_slots: 0, rules: Vec::new() });
            }
        }
        let mut has_fields = vec![false; kinds.len()];
        for declared in &file.kinds {
            let id = self.declared_kind(&declared.name);
            kinds[id].fields = declared.fields.iter().map(|(name, ty)| (name.text.clone(), *ty)).collect();
            has_fields[id] = true;
        }
        for (index, rule) in file.rules.iter().enumerate() {
            let id = self.declared_kind(&rule.kind);
            let kind = &mut kinds[id];
            if !std::mem::replace(&mut has_fields[id], true) {
                kind.fields = rule.fields.iter().map(|name| (name.text.clone(), FieldType::Int)).collect();
            }
            if rule.fields.len() != kind.fields.len() {
                return Err(wrong_field_count(kind, rule.fields.len()).at(source.place(rule.kind.span)));
            }
            kind.rules.push(index);
        }
        Ok(kinds)
    }

    pub fn kind(&self, name: &str) -> Option<KindId> {
        if let Meaning::Kind(id) = self.meaning(name)? { Some(id) } else { None }
    }

    /// The kind that a `position` statement or the left side of a rule names.
    pub(super) fn declared_kind(&self, name: &Name) -> KindId {
        self.kind(&name.text).expect("naming a kind there declares it")
    }

    pub(super) fn meaning(&self, name: &str) -> Option<Meaning> {
        self.meanings.get(name).copied()
    }

    /// The params, or else the kinds and functions, sorted so that suggestions do not vary.
    pub(super) fn sorted(&self, params: bool) -> Vec<&str> {
        let wanted = self.meanings.iter().filter(|(_, meaning)| matches!(meaning, Meaning::Param(_)) == params);
        let mut all: Vec<&str> = wanted.map(|(name, _)| name.as_str()).collect();
        all.sort_unstable();
        all
    }
}

fn require_distinct<'a>(source: &Source, mut names: impl Iterator<Item = &'a Name>) -> Result<()> {
    let mut seen = FxHashSet::default();
    names.find(|name| !seen.insert(&name.text)).map_or(Ok(()), |name| Err(declared_twice(source, name)))
}

pub(super) fn declared_twice(source: &Source, name: &Name) -> Error {
    source.error(name.span, format!("`{}` is declared twice", name.text)).hint("rename or remove one of them")
}

pub(super) fn wrong_field_count(kind: &Kind, given: usize) -> Error {
    let fields: Vec<&str> = kind.fields.iter().map(|(name, _)| name.as_str()).collect();
    Error::input(format!("`{}` has {}, but here it has {given}", kind.name, counted(fields.len(), "field")))
        .hint(format!("it is `{}({})`", kind.name, fields.join(", ")))
}

/// `1 field`, `2 fields`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
