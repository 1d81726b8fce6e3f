//! What the text of the rules suggests about a law. It only orders the search.

use std::collections::BTreeSet;

use grundy_rules::ir::{ArithOp, Clause, Expr, FoldOp, Node, UnaryOp};
use grundy_rules::{Piece, Rules, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    /// The small numbers above 1 that the rules have, ascending.
    pub constants: Vec<i64>,
    /// Those that they divide by.
    pub moduli: Vec<i64>,
    pub letters: Vec<char>,
    /// The texts of several letters that they have, those in patterns included.
    pub words: Vec<String>,
    pub has_number_theory: bool,
    pub has_bits: bool,
    pub has_distances: bool,
    /// Whether to keep to what the prover follows.
    pub wants_a_proof: bool,
}

/// No greater number is a hint.
const SMALL: i64 = 64;

/// Every expression of the rules, and of the functions that they call.
pub(crate) fn expressions(rules: &Rules) -> Vec<&Expr> {
    let of_kinds = rules.kinds().iter().flat_map(|kind| kind.condition.iter().chain(&kind.payoff));
    let of_rules = rules.rules().iter().flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.result]));
    let roots = Vec::from_iter(of_kinds.chain(of_rules));
    let called = BTreeSet::from_iter(roots.iter().flat_map(|root| rules.functions_called_by(root)));
    roots.into_iter().chain(called.into_iter().map(|id| &rules.function(id).body)).flat_map(Expr::walk).collect()
}

impl Hints {
    pub fn of<'e>(rules: &'e Rules, more: impl IntoIterator<Item = &'e Expr>) -> Hints {
        let (mut constants, mut moduli, mut texts, mut has_bits) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new(), false);
        let small =
            |number: &grundy_core::Int| i64::try_from(number).ok().map(i64::abs).filter(|it| (2..=SMALL).contains(it));
        for expr in expressions(rules).into_iter().chain(more.into_iter().flat_map(Expr::walk)) {
            match &expr.node {
                Node::Const(value) => {
                    constants.extend(value.numbers().take(SMALL as usize).filter_map(small));
                    let all = value.as_list().unwrap_or(std::slice::from_ref(value));
                    texts.extend(all.iter().filter_map(Value::as_text).map(String::from_iter));
                }
                Node::Arith(ArithOp::Mod | ArithOp::Div, _, divisor) => moduli.extend(divisor.as_int().and_then(small)),
                Node::Arith(ArithOp::BitXor | ArithOp::BitAnd | ArithOp::BitOr | ArithOp::Shl | ArithOp::Shr, ..) => {
                    has_bits = true
                }
                Node::Fold(FoldOp::Xor, _) => has_bits = true,
                _ => {}
            }
        }
        for pattern in rules.rules().iter().flat_map(|rule| &rule.patterns) {
            let letter = |piece: &Piece| {
                if let Piece::Literal(Value::Text(text)) = piece { text.first().copied() } else { None }
            };
            let words = pattern.pieces.split(|piece| letter(piece).is_none());
            texts.extend(words.map(|word| word.iter().filter_map(letter).collect::<String>()));
        }
        let letters = BTreeSet::from_iter(texts.iter().flat_map(|text| text.chars()).filter(|&it| it != '"'));
        Hints {
            constants: constants.into_iter().take(6).collect(),
            moduli: moduli.into_iter().take(3).collect(),
            letters: letters.into_iter().collect(),
            words: texts
                .into_iter()
                .filter(|it| (2..=6).contains(&it.chars().count()) && !it.contains('"'))
                .take(6)
                .collect(),
            has_number_theory: rules.mentions().number_theory,
            has_bits,
            has_distances: expressions(rules).iter().any(|it| matches!(it.node, Node::Unary(UnaryOp::Abs, _))),
            wants_a_proof: false,
        }
    }
}
