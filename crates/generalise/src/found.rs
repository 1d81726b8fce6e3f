//! A general law with how sure it is.

use grundy_core::{Budget, Status};
use grundy_kernel::{Argument, GeneralLaw, Gives, Pick, PlannedMove, Proved};
use grundy_rules::Type;
use grundy_rules::ir::Clause;

/// A law that has been found.
#[derive(Clone, Debug)]
pub enum Found {
    /// With the hints that a certificate needs. An automaton needs none.
    Proved(Proved<GeneralLaw>, Argument),
    /// With how it was tested, and why it is not proved.
    Conjectured(GeneralLaw, String, String),
}

impl Found {
    /// The statement.
    pub fn law(&self) -> &GeneralLaw {
        match self {
            Found::Proved(proved, _) => proved,
            Found::Conjectured(law, ..) => law,
        }
    }

    /// How it was proved, as `by ...`, or how it was tested.
    pub fn basis(&self) -> String {
        match self {
            Found::Proved(proved, _) => format!("by {}", proved.method()),
            Found::Conjectured(_, evidence, _) => evidence.clone(),
        }
    }

    /// The moves of which one is always best, in one line, if a proof has named any.
    pub fn strategy(&self) -> Option<String> {
        let Found::Proved(law, Argument { moves, .. }) = self else { return None };
        let (family, rules) = (law.family(), law.family().rules());
        let words = |PlannedMove { mover, rule, picks }: &PlannedMove| {
            let (rule, names) = (&rules.rules()[*rule], family.names_in(&rules.rules()[*rule]));
            let slots =
                rule.clauses.iter().filter_map(|it| if let Clause::For(slot, _) = it { Some(*slot) } else { None });
            let is_a_condition =
                |key: &str| family.formula_in(rule, key, &Budget::unlimited()).is_ok_and(|it| it.expr.ty == Type::BOOL);
            let choice = |(slot, pick): (usize, &Pick)| {
                let name = &names.iter().find(|it| it.2 == slot)?.0;
                Some(match pick {
                    Pick::Each => return None,
                    Pick::Equal(value) => format!("{name} = {value}"),
                    Pick::Greatest(key) if key == "true" => format!("any {name}"),
                    Pick::Greatest(key) if is_a_condition(key) => format!("any {name} where {key}"),
                    Pick::Greatest(key) => format!("the {name} with the greatest {key}"),
                    Pick::Subset(test) => format!("{name} as the items where {test}"),
                })
            };
            let choices = Vec::from_iter(slots.zip(picks).filter_map(choice)).join(" and ");
            let player = rules.players().map(|names| &names[*mover]).filter(|&name| *name != rule.label);
            let label = player.map_or(format!("`{}`", rule.label), |name| format!("`{}` by {name}", rule.label));
            if choices.is_empty() { label } else { format!("{label} with {choices}") }
        };
        let aim = if law.gives() == Gives::Value {
            "To leave the value `target`, play"
        } else {
            "One of these is a best move:"
        };
        (!moves.is_empty()).then(|| format!("{aim} {}.", Vec::from_iter(moves.iter().map(words)).join("; or ")))
    }

    /// `Proved` or `Conjectured`.
    pub fn status(&self) -> Status {
        match self {
            Found::Proved(proved, _) => proved.status(),
            Found::Conjectured(..) => Status::Conjectured,
        }
    }
}
