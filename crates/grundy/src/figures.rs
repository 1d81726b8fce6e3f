//! The parts of a position as boards, and the cells of each move.

use std::collections::HashSet;
use std::ops::Range;

use grundy_core::{Board, Budget, Figure, FigureMove, MoveCell, Result};
use grundy_rules::{FieldType, Grid, Interpreter, Part, Piece, Ply, Position, Rule, Rules, State, Type, Value};

use crate::drawing::DRAWN_SIDE;
use crate::legal_move::{LegalMove, changed_field};
use crate::listing::{describe_in, steps_of};

/// The longest text or list that is a board.
const LONGEST_ROW: usize = 1000;

pub(crate) fn figures(rules: &Rules, position: &Position, limit: usize) -> Vec<Figure> {
    let figure = |(part, copies): &(Part, grundy_core::Int)| {
        let fields = rules.kinds()[part.kind].fields.iter().zip(&part.fields);
        let numbers = fields.map(|((name, _), value)| Some((name.clone(), value.as_int()?.clone())));
        let drawn = drawn_fields(rules, part);
        Figure {
            is_one_board: (part.fields.len(), drawn.len(), rules.kinds().len()) == (1, 1, 1),
            name: rules.show(part).to_string(),
            copies: (!copies.is_one()).then(|| copies.clone()),
            numbers: numbers.collect::<Option<_>>().unwrap_or_default(),
            boards: drawn.into_iter().map(|field| board(&part.fields[field])).collect(),
        }
    };
    position.terms.iter().take(limit).map(figure).collect()
}

/// The first `limit` moves of the part at index `term`.
pub(crate) fn figure_moves(
    rules: &Rules,
    state: &State,
    term: usize,
    limit: usize,
    budget: &Budget,
) -> Result<Vec<FigureMove>> {
    let Some((part, _)) = state.position.terms.get(term) else { return Ok(Vec::new()) };
    let (fields, mut meter) = (drawn_fields(rules, part), budget.meter());
    let (mut moves, mut seen) = (Vec::new(), HashSet::new());
    Interpreter::new(rules, budget).plies_with_slots(part, state.mover, false, |ply, slots| {
        let ways = ways(rules, part, &fields, &ply, slots);
        let played = describe_in(rules, &state.position, &LegalMove::new(rules, (term, part), ply, slots));
        for cells in ways {
            meter.add(steps_of(&played) + cells.len() as u64)?;
            if moves.len() < limit && seen.insert((played.notation.clone(), cells.clone())) {
                moves.push((played.clone(), cells));
            }
        }
        Ok(moves.len() == limit)
    })?;
    Ok(moves)
}

/// The indices of the fields that are boards. A bag is none, since its items have no places.
fn drawn_fields(rules: &Rules, part: &Part) -> Vec<usize> {
    let is_drawn = |holds: FieldType, value: &Value| match holds.ty() {
        Type::GRID => {
            let Grid { height, width, .. } = Grid::of(value);
            width > 0 && height.max(width) <= DRAWN_SIDE
        }
        Type::TEXT | Type::INT_LIST => holds.bags() == 0 && (1..=LONGEST_ROW).contains(&value.length().unwrap_or(0)),
        _ => false,
    };
    let fields = rules.kinds()[part.kind].fields.iter().zip(&part.fields).enumerate();
    fields.filter(|(_, ((_, holds), value))| is_drawn(*holds, value)).map(|(field, _)| field).collect()
}

fn is_grid(value: &Value) -> bool {
    value.as_list().and_then(<[Value]>::first).is_some_and(|row| row.as_text().is_some())
}

/// The letters of a text, or the numbers of a list.
fn items(value: &Value) -> Vec<String> {
    match value.as_text() {
        Some(letters) => letters.iter().map(char::to_string).collect(),
        None => value.numbers().map(ToString::to_string).collect(),
    }
}

fn rows(value: &Value) -> Vec<Vec<String>> {
    if is_grid(value) { value.as_list().unwrap_or_default().iter().map(items).collect() } else { vec![items(value)] }
}

fn board(value: &Value) -> Board {
    if is_grid(value) { Board::of_rows(rows(value)) } else { Board::of_items(items(value)) }
}

/// The cells of a move, for each place in which it can be made. There is always one, though it may have no cells.
fn ways(rules: &Rules, part: &Part, fields: &[usize], ply: &Ply, slots: &[Value]) -> Vec<Vec<MoveCell>> {
    let mut ways = vec![Vec::new()];
    for (board, &field) in fields.iter().enumerate() {
        let before = rows(&part.fields[field]);
        let cell = |row, column, becomes| MoveCell { at: [board, row, column], becomes };
        let own: Vec<Vec<MoveCell>> = match changed_field(rules, part, field, ply, slots) {
            Some(after) => {
                let after = rows(after);
                let places = (0..before.len()).flat_map(|row| (0..before[row].len()).map(move |column| (row, column)));
                let changed = places.filter(|&(row, column)| before[row][column] != after[row][column]);
                vec![changed.map(|(row, column)| cell(row, column, Some(after[row][column].clone()))).collect()]
            }
            None => {
                let whole = |place: Vec<(usize, usize)>| place.into_iter().map(|it| cell(it.0, it.1, None)).collect();
                reshaped(rules, part, field, ply, slots).into_iter().map(whole).collect()
            }
        };
        // Pairs of places on two boards would be too many.
        if ways.len() == 1 && !own.is_empty() {
            ways = own.into_iter().map(|cells| [ways[0].clone(), cells].concat()).collect();
        } else if let Some(first) = own.first() {
            ways.iter_mut().for_each(|way| way.extend(first.iter().cloned()));
        }
    }
    ways
}

/// The rows and columns of the cells at which a field shrinks, grows or splits, for each place in which it may.
fn reshaped(rules: &Rules, part: &Part, field: usize, ply: &Ply, slots: &[Value]) -> Vec<Vec<(usize, usize)>> {
    let value = &part.fields[field];
    let left = ply.result.present().filter(|(left, _)| left.kind == part.kind).map(|(left, _)| &left.fields[field]);
    let (before, left) = (rows(value), Vec::from_iter(left.filter(|it| it.length() != Some(0)).map(rows)));
    let block = |rows: Range<usize>, columns: Range<usize>| {
        Vec::from_iter(rows.flat_map(|row| columns.clone().map(move |column| (row, column))))
    };
    let matched = matched_items(&rules.rules()[ply.rule], field, slots);
    let (height, width) = (before.len(), before[0].len());
    match is_grid(value) {
        true if !matched.is_empty() => {
            vec![matched.into_iter().flat_map(|row| block(row..row + 1, 0..width)).collect()]
        }
        false if !matched.is_empty() => vec![matched.into_iter().map(|column| (0, column)).collect()],
        _ if ply.ending.is_some() => Vec::new(),
        true if left.iter().all(|piece| piece[0].len() == width) => {
            gaps(&before, &left).into_iter().map(|rows| block(rows, 0..width)).collect()
        }
        _ if left.iter().all(|piece| piece.len() == height) => {
            let left = Vec::from_iter(left.iter().map(|piece| columns(piece)));
            gaps(&columns(&before), &left).into_iter().map(|columns| block(0..height, columns)).collect()
        }
        _ => Vec::new(),
    }
}

fn columns(rows: &[Vec<String>]) -> Vec<Vec<&str>> {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| &*row[column]).collect()).collect()
}

/// The indices of the single items that the rule's pattern for a field has matched.
fn matched_items(rule: &Rule, field: usize, slots: &[Value]) -> Vec<usize> {
    let (mut matched, mut at) = (Vec::new(), 0);
    for piece in rule.patterns.iter().filter(|pattern| pattern.field == field).flat_map(|pattern| &pattern.pieces) {
        match piece {
            Piece::Stretch(slot) => at += slots[*slot].length().unwrap_or(0),
            Piece::Item(_) | Piece::Literal(_) => {
                matched.push(at);
                at += 1;
            }
        }
    }
    matched
}

/// The stretches of `before` that may have gone or changed, if `left` is what remains of it. Where nothing has gone, as
/// in a cut, they are the items on both sides.
fn gaps<T: PartialEq>(before: &[T], left: &[Vec<T>]) -> Vec<Range<usize>> {
    let length = before.len();
    let start = |piece: &[T]| before.iter().zip(piece).take_while(|(one, other)| one == other).count();
    let end = |piece: &[T]| before.iter().rev().zip(piece.iter().rev()).take_while(|(one, other)| one == other).count();
    let between = |start: usize, end: usize| match start < end {
        true => start..end,
        false => start.saturating_sub(1)..length.min(start + 1),
    };
    match left {
        [] => vec![between(0, length)],
        [only] if only.len() < length && start(only) + end(only) >= only.len() => {
            (only.len() - end(only)..=start(only)).map(|at| at..at + length - only.len()).collect()
        }
        [only] => vec![between(start(only), length - end(only))],
        [first, .., last] => {
            let kept = |(one, other): (&Vec<T>, &Vec<T>)| (start(one), end(other));
            let (start, end) = [(first, last), (last, first)]
                .map(kept)
                .into_iter()
                .rev()
                .max_by_key(|it| it.0 + it.1)
                .unwrap_or_default();
            vec![between(start, length - end)]
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;

    use crate::Game;

    /// Each move of the first part, as its cells and what it leaves.
    fn ways(rules: &str, position: &str) -> Vec<String> {
        let budget = Budget::unlimited();
        let position = Game::new(rules, &[], &budget).unwrap().position(&[position], None, &budget).unwrap();
        let boards = &position.figures(1)[0].boards;
        let name = |cell: &grundy_core::MoveCell| {
            let [board, row, column] = cell.at;
            let becomes = cell.becomes.as_ref().map(|letter| format!("={letter}")).unwrap_or_default();
            format!("{}{}{becomes}", boards[board].columns[column], boards[board].rows[row].0)
        };
        let moves = position.figure_moves(0, 100, &budget).unwrap();
        moves.iter().for_each(|(played, _)| drop(position.play(&played.notation, &budget).unwrap()));
        let line = |(played, cells): &grundy_core::FigureMove| {
            format!("{}: {}", Vec::from_iter(cells.iter().map(name)).join(" "), played.to)
        };
        moves.iter().map(line).collect()
    }

    #[test]
    fn a_move_that_keeps_the_shape_has_the_cells_that_change() {
        assert_eq!(ways("toads-and-frogs", "TF.T."), ["3=. 4=T: strip(\"TF..T\")", "0=. 2=T: strip(\".FTT.\")"]);
        assert_eq!(ways("domineering", "#.|.."), ["b1=# b2=#: board(\"##|.#\")"]);
        assert_eq!(ways("stairs", "[0, 1]"), ["0=1 1=0: stairs([1, 0])"]);
        let ending = "position s(t: text); s(t) -> win for u in rewrites(t, 'a', 'b')";
        assert_eq!(ways(ending, "aba"), ["0=b: win", "2=b: win"]);
    }

    #[test]
    fn moves_that_differ_only_beside_the_grid_can_each_be_played() {
        let rules = "position b(g: grid, k); b(g, k) -> b(h, k - t) for h in rewrites(g, '.', 'x') for t in 0..1";
        assert_eq!(ways(rules, "b('.', 2)"), ["a1=x: b(\"x\", 2)", "a1=x: b(\"x\", 1)"]);
    }

    #[test]
    fn a_pattern_gives_the_letters_that_it_matches() {
        assert_eq!(ways("hackenbush-stalk", "LRL"), ["0: stalk(\"\")", "2: stalk(\"LR\")"]);
    }

    #[test]
    fn a_removal_can_be_made_wherever_it_leaves_the_same() {
        let rules = "position s(t: text); s(t) -> s(t[0..<i] + t[i + 2..]) for i in 0..len(t) - 2 if t[i] == t[i + 1]";
        assert_eq!(ways(rules, "baaab"), ["1 2: s(\"bab\")", "2 3: s(\"bab\")"]);
    }

    #[test]
    fn a_split_has_what_goes_or_else_both_sides_of_the_cut() {
        let split = |gap| format!("position s(t: text); s(t) -> s(t[0..<2]) + s(t[2 + {gap}..<len(t)])");
        assert_eq!(ways(&split(1), "abcde"), ["2: s(\"ab\") + s(\"de\")"]);
        assert_eq!(ways(&split(0), "abcde"), ["1 2: s(\"ab\") + s(\"cde\")"]);
    }

    #[test]
    fn a_grid_loses_whole_rows_or_columns() {
        let rules = "position b(g: grid); b(g) -> b(drop(g, 0)); b(g) -> b(transposed(drop(transposed(g), 1)))";
        assert_eq!(ways(rules, "ab|cd"), ["a1 b1: b(\"cd\")", "b1 b2: b(\"a|c\")"]);
    }
}
