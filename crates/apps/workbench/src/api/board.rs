//! A match as the page draws it: each part with its cells, and the moves that can be clicked.

use grundy::{Board, Budget, Error, Figure, FigureMove, Playable, Result};
use serde_json::{Value, json};

use super::matches::{Request, play};
use super::play::standing;
use crate::cache::GameCache;
use crate::wording;

const MOST_PARTS: usize = 100;

/// The most moves that are listed for a part with cells, and for any other.
const MOST_ON_CELLS: usize = 10_000;
const MOST_WITHOUT_CELLS: usize = 1000;

/// About how many letters the moves of all parts may take together, and how many moves any part may list.
const MOST_LETTERS: usize = 2 << 20;
const FEWEST_MOVES: usize = 20;

/// For each cell of a position that is one part, the index of the move that last changed it.
#[derive(Default)]
struct Marks {
    boards: Vec<Board>,
    movers: Vec<Vec<Vec<Option<usize>>>>,
}

impl Marks {
    /// Takes in the position after move `index`. Cells that have shifted or gone cannot be followed, so their marks go.
    fn follow(&mut self, position: &dyn Playable, index: Option<usize>) {
        let boards = <[Figure; 1]>::try_from(position.figures(2)).map(|[only]| only.boards).unwrap_or_default();
        let shapes = |boards: &[Board]| {
            Vec::from_iter(boards.iter().map(|board| Vec::from_iter(board.rows.iter().map(|row| row.1.len()))))
        };
        if shapes(&boards) == shapes(&self.boards) {
            let changes = cells(&boards).zip(cells(&self.boards)).map(|(after, before)| after != before);
            let marks = self.movers.iter_mut().flatten().flatten();
            marks.zip(changes).filter(|(_, is_changed)| *is_changed).for_each(|(mark, _)| *mark = index);
        } else {
            let unmarked = |lengths: Vec<usize>| lengths.into_iter().map(|length| vec![None; length]).collect();
            self.movers = shapes(&boards).into_iter().map(unmarked).collect();
        }
        self.boards = boards;
    }
}

fn cells(boards: &[Board]) -> impl Iterator<Item = &String> {
    boards.iter().flat_map(|board| &board.rows).flat_map(|(_, cells)| cells)
}

/// The match goes as far as its moves are legal, since the rules may have been edited in the middle of it.
pub fn board(request: Request, cache: &GameCache, budget: &Budget) -> Result<Value> {
    request.at_start(cache, budget, |mut game| {
        let (mut movers, mut marks, mut refusal) = (Vec::new(), Marks::default(), None);
        marks.follow(game.position(), None);
        for (index, notation) in request.moves.iter().enumerate() {
            match play(&mut game, notation, budget) {
                Ok(mover) => movers.push(mover),
                Err(fault @ Error::Input(_)) => {
                    refusal = Some(wording::for_page(fault).message());
                    break;
                }
                Err(stop) => return Err(stop),
            }
            marks.follow(game.position(), Some(index));
        }
        let mut answer = standing(&game, &movers, budget)?;
        let mut figures = game.position().figures(MOST_PARTS + 1);
        answer["has_more_parts"] = (figures.len() > MOST_PARTS).into();
        figures.truncate(MOST_PARTS);
        let parts = figures.iter().enumerate().map(|(index, figure)| {
            let limit = most_moves(figure, figures.len());
            Ok(part_json(figure, &game.position().figure_moves(index, limit + 1, budget)?, limit))
        });
        answer["parts"] = parts.collect::<Result<Value>>()?;
        (answer["marks"], answer["refusal"]) = (json!(marks.movers), json!(refusal));
        Ok(answer)
    })
}

/// A move may spell out its part before and after.
fn most_moves(figure: &Figure, figures: usize) -> usize {
    let letters = 50 + figure.name.len().max(cells(&figure.boards).count() / 8);
    let most = if figure.boards.is_empty() { MOST_WITHOUT_CELLS } else { MOST_ON_CELLS };
    (MOST_LETTERS / figures / letters).clamp(FEWEST_MOVES, most)
}

fn part_json(
    Figure { name, copies, numbers, boards, is_one_board }: &Figure,
    moves: &[FigureMove],
    limit: usize,
) -> Value {
    let board = |Board { columns, rows }: &Board| {
        let rows = rows.iter().map(|(name, cells)| json!({"name": name, "cells": cells}));
        json!({"columns": columns, "rows": rows.collect::<Value>()})
    };
    let listed = |(played, cells): &FigureMove| {
        let cells = cells.iter().map(|cell| json!({"at": cell.at, "becomes": cell.becomes}));
        json!({"rule": played.rule, "notation": played.notation, "cells": cells.collect::<Value>()})
    };
    json!({
        "name": name,
        "copies": copies.as_ref().map(ToString::to_string),
        "numbers": numbers.iter().map(|(name, value)| json!({"name": name, "value": value.to_string()})).collect::<Value>(),
        "boards": boards.iter().map(board).collect::<Value>(),
        "is_one_board": is_one_board,
        "moves": moves.iter().take(limit).map(listed).collect::<Value>(),
        "has_more_moves": moves.len() > limit,
    })
}
