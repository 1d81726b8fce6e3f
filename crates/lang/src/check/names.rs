//! The names that statements declare.

use grundy_core::{Error, Result, Source, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::is_query;
use crate::ir::KindId;
use crate::parse::syntax::{FieldSyntax, File, FunctionSyntax, Name, RuleSyntax, Syntax};
use crate::{FieldType, Kind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Kind(KindId),
    Param(usize),
    Function(usize),
}

/// The usual names of two sides.
const SIDES: [[&str; 2]; 6] =
    [["left", "right"], ["alice", "bob"], ["white", "black"], ["blue", "red"], ["max", "min"], ["takahashi", "aoki"]];

/// Kinds, params and functions, which share one set of names.
#[derive(Debug)]
pub(crate) struct Names {
    meanings: FxHashMap<String, Meaning>,
    pub(super) functions: Vec<FunctionSyntax>,
    pub players: Option<[String; 2]>,
    /// Whether the file has a statement of a contest problem.
    pub is_problem: bool,
    /// For each function, whether it asks about positions, itself or through another.
    pub(super) asks: Vec<bool>,
    /// Two labels that look like the names of players, in a game that has none.
    pub side_labels: Option<[String; 2]>,
    pub(super) param_conditions: Vec<Span>,
    /// The params that are fields, by their indices, and if there are any, the definitions of all.
    pub(super) variables: Vec<usize>,
    pub(super) definitions: Vec<(Name, Syntax)>,
}

impl Names {
    /// Collects the declarations of a file, taking its functions. The kinds have no conditions yet.
    pub(super) fn declare(source: &Source, file: &mut File) -> Result<(Names, Vec<Kind>)> {
        let players = file.players.as_ref().map(|both| both.each_ref().map(|name| name.text.clone()));
        let side_labels = side_labels(file).filter(|_| players.is_none());
        let ((meanings, functions, asks), is_problem) = (Default::default(), file.problem.start.is_some());
        let (param_conditions, (variables, definitions)) =
            (file.param_conditions.iter().map(|(_, condition)| condition.span).collect(), Default::default());
        let mut names = Names {
            meanings,
            functions,
            players,
            is_problem,
            asks,
            side_labels,
            param_conditions,
            variables,
            definitions,
        };
        let kinds = names.declare_kinds(source, file)?;
        let params = file.params.iter().enumerate().map(|(index, (name, _))| (name, Meaning::Param(index)));
        let functions = file.functions.iter().enumerate().map(|(index, it)| (&it.name, Meaning::Function(index)));
        for (name, meaning) in params.chain(functions) {
            if names.meanings.insert(name.text.clone(), meaning).is_some() {
                return Err(declared_twice(source, name));
            }
        }
        let params = file.params.iter().map(|(name, _)| name);
        require_distinct(source, file.players.iter().flatten().chain(params))?;
        require_distinct(source, file.payoffs.iter().map(|payoff| &payoff.name))?;
        names.check_labels(source, &file.rules)?;
        names.functions = std::mem::take(&mut file.functions);
        names.asks = names.asking_functions();
        Ok((names, kinds))
    }

    fn asking_functions(&self) -> Vec<bool> {
        let (mut callers, mut pending) = (vec![Vec::new(); self.functions.len()], Vec::new());
        for (index, function) in self.functions.iter().enumerate() {
            for callee in &function.callees {
                match self.meaning(callee) {
                    Some(Meaning::Function(callee)) => callers[callee].push(index),
                    None | Some(Meaning::Param(_)) if is_query(callee) => pending.push(index),
                    _ => {}
                }
            }
        }
        let mut asks = vec![false; self.functions.len()];
        while let Some(index) = pending.pop() {
            asks[index] = true;
            pending.append(&mut callers[index]);
        }
        asks
    }

    /// Each player may use a label once.
    fn check_labels(&self, source: &Source, rules: &[RuleSyntax]) -> Result<()> {
        let mut seen = FxHashSet::default();
        for rule in rules {
            let (player, label) = match &rule.labels[..] {
                [player, _] if self.player(&player.text).is_none() => return Err(self.unknown_player(source, player)),
                [player, label] => (self.player(&player.text), label),
                [label] if self.player(&label.text).is_none() => (None, label),
                _ => continue,
            };
            if !seen.insert((player, &label.text)) {
                let error = declared_twice(source, label);
                return Err(match self.players {
                    Some(_) => error,
                    None => {
                        error.hint("rename or remove one of them; if it names a side, add `players` with both names")
                    }
                });
            }
        }
        Ok(())
    }

    pub fn player(&self, name: &str) -> Option<usize> {
        self.players.iter().flatten().position(|player| player == name)
    }

    fn unknown_player(&self, source: &Source, name: &Name) -> Error {
        source.error(name.span, format!("`{}` is not a player", name.text)).hint(match &self.players {
            Some([first, second]) => format!("the players are `{first}` and `{second}`"),
            None => "a label is one word; for two sides, add a statement such as `players alice, bob`".to_owned(),
        })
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
                let (fields, condition, payoff, rules) = Default::default();
                kinds.push(Kind { name, fields, condition, payoff, condition_slots: 0, rules });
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
                let name = |field: &FieldSyntax| {
                    if let FieldSyntax::Name(name) = field { name.text.clone() } else { "_".to_owned() }
                };
                kind.fields = rule.fields.iter().map(|field| (name(field), FieldType::Int)).collect();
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

fn side_labels(file: &File) -> Option<[String; 2]> {
    let labels = || file.rules.iter().flat_map(|rule| &rule.labels).map(|label| &label.text);
    let typed = |side: &str| labels().find(|label| label.eq_ignore_ascii_case(side)).cloned();
    SIDES.into_iter().find_map(|[one, other]| Some([typed(one)?, typed(other)?]))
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
