//! The obligation that play ends: every part that a move leaves ranks below the part that moved.

use grundy_core::{Error, Int, Result};
use grundy_logic::{Decider, Formula, KindMoves, Linear, Part, Translator};
use grundy_rules::ir::KindId;

/// One place of a rank. Ranks are compared place by place, and each place is a natural number, so no descent is endless.
#[derive(Clone)]
enum Measure {
    /// The fields times these weights.
    Fields(Vec<usize>),
    /// The number of the kind, counted from the first or from the last.
    Kind { from_last: bool },
}

/// For each kind, that none of its moves fails to lower a rank. We look for the rank, and MONA checks it.
pub(super) fn obligations(
    kinds: &[(KindId, KindMoves)],
    translator: &mut Translator<'_>,
    decider: &mut Decider,
) -> Result<Vec<Formula>> {
    let fields = kinds.iter().map(|(_, moves)| moves.fields.len()).max().unwrap_or(0);
    'ranks: for rank in ranks(fields) {
        let mut all = Vec::new();
        for (kind, moves) in kinds {
            let rises = some_move_keeps_up(&rank, *kind, moves, translator)?;
            if decider.is_satisfiable(&rises)? {
                continue 'ranks;
            }
            all.push(!rises);
        }
        return Ok(all);
    }
    Err(Error::out_of_reach("none of the simple sums and orderings of the fields falls with every move"))
}

fn ranks(fields: usize) -> Vec<Vec<Measure>> {
    let sum = Measure::Fields(vec![1; fields]);
    let each: Vec<_> = (0..fields)
        .map(|only| Measure::Fields((0..fields).map(|field| usize::from(field == only)).collect()))
        .collect();
    let mut orders = vec![
        vec![sum.clone()],
        vec![Measure::Fields((1..=fields).collect())],
        vec![Measure::Fields((1..=fields).rev().collect())],
        each.iter().rev().cloned().collect(),
    ];
    orders.extend(each.iter().map(|first| [vec![first.clone()], each.clone()].concat()));
    orders.push([vec![sum], each].concat());
    let with_kinds = |order: &Vec<Measure>| {
        let kinds = [true, false].map(|from_last| vec![Measure::Kind { from_last }]);
        kinds.map(|kind| [[order.clone(), kind.clone()].concat(), [kind, order.clone()].concat()]).concat()
    };
    orders.iter().flat_map(with_kinds).collect()
}

fn some_move_keeps_up(
    rank: &[Measure],
    kind: KindId,
    moves: &KindMoves,
    translator: &mut Translator<'_>,
) -> Result<Formula> {
    let (moved, mut ways) = (Part::of(kind, &moves.fields), Vec::new());
    for rule in &moves.rules {
        for (case, left) in rule.result.cases.iter().flat_map(|case| case.parts.iter().map(move |part| (case, part))) {
            let mut keeps_up = Formula::truth(true);
            for measure in rank.iter().rev() {
                let (before, after) = (measure.of(&moved), measure.of(left));
                keeps_up = match keeps_up.as_truth() {
                    Some(true) => translator.at_most(&before, &after)?,
                    _ => translator.less(&before, &after)?.or(translator.equal(&before, &after)?.and(keeps_up)),
                };
            }
            let is_left = translator.less(&Linear::default(), &left.copies)?;
            ways.push(Formula::exists(
                &rule.choices,
                Formula::all([rule.legal.clone(), case.when.clone(), is_left, keeps_up]),
            ));
        }
    }
    Ok(moves.exists.clone().and(Formula::any(ways)))
}

impl Measure {
    fn of(&self, part: &Part) -> Linear {
        match self {
            Measure::Fields(weights) => part
                .fields
                .iter()
                .zip(weights)
                .fold(Linear::default(), |sum, (field, &weight)| sum + field.times(&weight.into())),
            Measure::Kind { from_last: true } => Int::from(usize::MAX - part.kind).into(),
            Measure::Kind { from_last: false } => Int::from(part.kind).into(),
        }
    }
}
