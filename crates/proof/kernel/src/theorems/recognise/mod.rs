//! Recognising rules that amount to a take-and-break game.
//!
//! The moves that leave k non-empty heaps form a set of points (take, size 1, ..., size k). [`paths`] finds that set
//! exactly, as a union of regions bounded by linear inequalities. The rules are a heap game if, for every take that
//! occurs at all, the regions cover all sizes in some order. No heap is ever sampled.

mod effort;
mod linear;
mod paths;

use grundy_core::{Budget, Result, with_deep_stack};
use grundy_rules::ir::KindId;
use grundy_rules::{Amounts, FieldType, HeapGame, Rules, Run};

use self::effort::Effort;
use self::linear::{Region, SmallLinear, Variable};
use self::paths::{Explorer, Path};

const TAKE: Variable = 1;
const SIZES: [Variable; 3] = [2, 3, 4];
const HEAP: Variable = 5;

/// This much effort takes under a second, and is enough for lists of several thousand amounts.
const EFFORT: usize = 10_000_000;

/// A variable that cannot be eliminated is tried value by value, if it has at most this many.
const MOST_CASES: i128 = 1000;

/// The heap game that a kind amounts to, if it can be shown to be one.
///
/// If there is one, then for every n ≥ 0 the part `kind(n)` exists, its moves raise no error, and they leave the same
/// non-empty heaps as the game's. The rules may count a move more often than the game does. Misère rules give `None`.
///
/// ```
/// use grundy_rules::Rules;
///
/// let kayles = Rules::from_text("row(n) -> row(a) + row(n - t - a) for t in 1..2 for a in 0..n - t")?;
/// assert_eq!(grundy_kernel::recognise(&kayles, 0), Some("0.77".parse()?));
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub fn recognise(rules: &Rules, kind: KindId) -> Option<HeapGame> {
    recognise_within(rules, kind, &Budget::unlimited()).ok().flatten()
}

/// The same as [`recognise`], within a budget.
pub fn recognise_within(rules: &Rules, kind: KindId, budget: &Budget) -> Result<Option<HeapGame>> {
    if rules.impartial().is_none() || !matches!(rules.kinds()[kind].fields[..], [(_, FieldType::Int)]) {
        return Ok(None);
    }
    let effort = Effort::new(EFFORT, budget);
    let game =
        with_deep_stack(|| Moves::of(&Explorer { rules, kind, effort: &effort })).and_then(|moves| game_of(&moves));
    effort.finish(game)
}

fn game_of(moves: &Moves<'_>) -> Option<HeapGame> {
    let takes = moves.by_parts.each_ref().map(|pieces| pieces.iter().map(|piece| piece.takes).collect::<Amounts>());
    if (0..takes.len()).all(|parts| moves.fill(parts, &takes[parts], 0) == Some(true)) {
        return HeapGame::new(takes);
    }
    let grundy = HeapGame::grundys_game();
    let same_takes = (0..takes.len()).all(|parts| takes[parts] == *grundy.takes(parts));
    (same_takes && moves.never_split_evenly()? && moves.fill(2, &takes[2], 1)?).then_some(grundy)
}

/// Some moves that leave the same number of heaps.
struct Piece {
    /// Exactly their takes and sizes.
    region: Region,
    /// Holds every take in the region.
    takes: Run,
}

/// All moves of a kind.
struct Moves<'a> {
    /// By the number of non-empty heaps left, and then by the least take.
    by_parts: [Vec<Piece>; 4],
    effort: &'a Effort,
}

impl<'a> Moves<'a> {
    fn of(explorer: &Explorer<'a>) -> Option<Moves<'a>> {
        let mut moves = Moves { by_parts: Default::default(), effort: explorer.effort };
        if let Some(condition) = &explorer.rules.kinds()[explorer.kind].condition {
            for (path, exists) in explorer.condition(condition, Path::start(HEAP))? {
                (exists || path.region.is_empty(moves.effort)?).then_some(())?;
            }
        }
        for rule in explorer.rules.rules_of(explorer.kind) {
            for (path, ()) in explorer.clauses(&rule.clauses, Path::start(HEAP))? {
                for (path, sizes) in explorer.position(&rule.result, path)? {
                    moves.add(&path.region, &sizes)?;
                }
            }
        }
        moves.by_parts.iter_mut().for_each(|pieces| pieces.sort_by_key(|piece| piece.takes));
        Some(moves)
    }

    /// Adds the moves to these heaps, once for each choice of those that are empty. A negative size is no move.
    fn add(&mut self, region: &Region, heaps: &[(SmallLinear, usize)]) -> Option<()> {
        let mut choices = vec![(region.clone(), Vec::new())];
        for (size, copies) in heaps {
            for (region, left) in std::mem::take(&mut choices) {
                let (mut empty, mut filled) = (region.clone(), region);
                empty.require_equal(size, &SmallLinear::constant(0))?;
                filled.require(size.offset(-1)?);
                let copies = vec![size; (*copies).min(SIZES.len() + 1)];
                for choice in [(empty, left.clone()), (filled, [left, copies].concat())] {
                    self.effort.spend(1 + choice.1.len())?;
                    if !choice.0.is_empty(self.effort)? {
                        choices.push(choice);
                    }
                }
            }
        }
        choices.into_iter().try_for_each(|(region, left)| self.add_leaving(region, &left))
    }

    fn add_leaving(&mut self, mut region: Region, sizes: &[&SmallLinear]) -> Option<()> {
        let mut take = SmallLinear::variable(HEAP);
        for (&size, &variable) in sizes.iter().zip(SIZES.get(..sizes.len())?) {
            region.require_equal(size, &SmallLinear::variable(variable))?;
            take = take.plus(-1, size)?;
        }
        region.require_equal(&take, &SmallLinear::variable(TAKE))?;
        for region in self.project(region)? {
            let (first, last) = region.span(TAKE, self.effort)?;
            if first <= last {
                let last = if last == i128::MAX { Run::ENDLESS } else { amount(last)? };
                self.by_parts[sizes.len()].push(Piece { region, takes: Run { first: amount(first)?, last } });
            }
        }
        Some(())
    }

    /// Regions over the take and the sizes alone, whose union is exactly the projection of `region`.
    fn project(&self, region: Region) -> Option<Vec<Region>> {
        let (mut pending, mut done) = (vec![region], Vec::new());
        'regions: while let Some(region) = pending.pop() {
            let hidden: Vec<Variable> = region.variables().into_iter().filter(|&variable| variable >= HEAP).collect();
            if hidden.is_empty() || region.is_contradictory() {
                done.push(region);
                continue;
            }
            for &variable in &hidden {
                if let (projection, true) = region.eliminate(variable, self.effort)? {
                    pending.push(projection);
                    continue 'regions;
                }
            }
            let mut spans = hidden.iter().filter_map(|&variable| Some((variable, region.span(variable, self.effort)?)));
            let (variable, (low, high)) = spans.find(|(_, (low, high))| high.saturating_sub(*low) < MOST_CASES)?;
            for value in low..=high {
                let mut case = region.clone();
                case.require_equal(&SmallLinear::variable(variable), &SmallLinear::constant(value))?;
                pending.push(case);
            }
        }
        Some(done)
    }

    /// Whether each of `takes` can leave any `parts` heaps whose sizes, in order, grow by at least `step`.
    fn fill(&self, parts: usize, takes: &Amounts, step: i128) -> Option<bool> {
        let mut ascending = Region::default();
        let mut least = SmallLinear::constant(1);
        for size in SIZES[..parts].iter().map(|&size| SmallLinear::variable(size)) {
            ascending.require(size.plus(-1, &least)?);
            least = size.offset(step)?;
        }
        let mut later = &self.by_parts[parts][..];
        for run in takes.runs() {
            let pieces = later.split_off(..later.partition_point(|piece| piece.takes.first <= run.last))?;
            let pieces: Vec<Region> = pieces.iter().flat_map(|piece| in_every_order(&piece.region, parts)).collect();
            let mut wanted = ascending.clone();
            wanted.require(SmallLinear::variable(TAKE).offset(-(run.first as i128))?);
            if run.last != Run::ENDLESS {
                wanted.require(SmallLinear::constant(run.last as i128).plus(-1, &SmallLinear::variable(TAKE))?);
            }
            if !wanted.is_covered_by(&pieces, self.effort)? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn never_split_evenly(&self) -> Option<bool> {
        self.by_parts[2].iter().try_fold(true, |never, piece| {
            let mut even = piece.region.clone();
            even.require_equal(&SmallLinear::variable(SIZES[0]), &SmallLinear::variable(SIZES[1]))?;
            Some(never && even.is_empty(self.effort)?)
        })
    }
}

fn amount(number: i128) -> Option<usize> {
    usize::try_from(number).ok().filter(|&amount| amount < Run::ENDLESS)
}

fn in_every_order(region: &Region, parts: usize) -> impl Iterator<Item = Region> {
    const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let orders = ORDERS.iter().filter(move |order| (parts..3).all(|unused| order[unused] == unused));
    orders
        .map(|order| region.renamed(|variable| if variable == TAKE { TAKE } else { SIZES[order[variable - SIZES[0]]] }))
}
