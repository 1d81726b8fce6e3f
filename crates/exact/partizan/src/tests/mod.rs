//! Every method against the definition.

mod behaviour;
mod games;

use std::collections::HashMap;

use fastrand::Rng;
use games::{Sample, board_game, open_game, other_game};
use grundy_core::{Budget, Error, Result, Source, with_deep_stack};
use grundy_minimax::PartPacker;
use grundy_rules::{Interpreter, Part, Reference, Rules};
use grundy_values::{Form, Forms};

use crate::PartValues;
use crate::cells::{Board, Changes, Outline};
use crate::compiled::{Compiled, Found};

fn rounds(usual: u64) -> u64 {
    std::env::var("GRUNDY_FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

fn part(rules: &Rules, text: &str) -> Part {
    existing_part(rules, text).unwrap()
}

fn existing_part(rules: &Rules, text: &str) -> Option<Part> {
    let budget = Budget::unlimited();
    let question = rules.question(Source::new("part", text), &[], &budget).unwrap();
    let position = Interpreter::new(rules, &budget).answer(&question, &[], &mut Reference::new(rules, &budget));
    let part = position.ok()?.as_position()?.terms[0].0.clone();
    Interpreter::new(rules, &budget).exists(&part).unwrap().then_some(part)
}

/// Parts that are being worked on have no value yet.
type Known = HashMap<Part, Option<Form>>;

fn by_definition(rules: &Rules, part: &Part, known: &mut Known, forms: &mut Forms, budget: &Budget) -> Result<Form> {
    if let Some(value) = known.get(part) {
        return value.ok_or(Error::input("a loop"));
    }
    budget.spend(200)?;
    known.insert(part.clone(), None);
    let (mut sides, meter) = ([Vec::new(), Vec::new()], &mut budget.meter());
    for (mover, options) in sides.iter_mut().enumerate() {
        Interpreter::new(rules, budget).plies(part, mover, true, |ply| {
            let mut sum = Form::ZERO;
            for (part, copies) in ply.result.present() {
                let value = by_definition(rules, part, known, forms, budget)?;
                sum = forms.multiply(value, copies, meter).and_then(|all| forms.add(sum, all, meter))?;
            }
            options.push(sum);
            Ok(false)
        })?;
    }
    let value = forms.make(&sides[0], &sides[1], meter)?;
    known.insert(part.clone(), Some(value));
    Ok(value)
}

/// The value, or `None` for an error in the rules.
fn settled(found: Result<Form>) -> Option<Form> {
    found.inspect_err(|error| assert!(matches!(error, Error::Input(_)), "{error:?}")).ok()
}

/// The value by turns that each have few steps.
fn by_turns(values: &mut PartValues, rules: &Rules, part: &Part, forms: &mut Forms, budget: &Budget) -> Result<Form> {
    let mut turns = (1..).map(|turn| values.value(rules, part, forms, &budget.attempt().with_steps(3000 * turn)));
    turns.find(|found| !found.as_ref().is_err_and(Error::wants_steps)).unwrap()
}

/// Counts the parts that were compiled for their cells, and those that were packed.
fn compare(sample: &Sample, seed: u64, counts: &mut [u64; 2]) {
    let rules = &Rules::from_text(&sample.rules).unwrap_or_else(|error| panic!("{error}\n{}", sample.rules));
    let (forms, budget) = (&mut Forms::new(), &Budget::unlimited().with_threads(1 + seed as usize % 3));
    let (mut values, mut changes, mut boards) = (PartValues::new(), Changes::default(), Vec::new());
    for text in &sample.parts {
        let (Some(root), mut known) = (existing_part(rules, text), Known::new()) else { continue };
        let context = format!("seed {seed}, {text} under\n{}", sample.rules);
        let wanted = match by_definition(rules, &root, &mut known, forms, &budget.attempt().with_steps(1_000_000)) {
            Err(stop) if stop.wants_steps() => continue,
            wanted => settled(wanted),
        };
        assert_eq!(settled(by_turns(&mut values, rules, &root, forms, budget)), wanted, "{context}");
        // The root comes first, and then some of the parts that follow it.
        let followers = known.iter().filter(|_| wanted.is_some()).map(|(part, value)| (part.clone(), *value));
        let mut cases = Vec::from_iter(followers);
        cases.sort_unstable();
        let cases = Vec::from_iter(
            [(root.clone(), wanted)].into_iter().chain(cases.iter().step_by(1 + cases.len() / 40).cloned()),
        );

        if let Some((outline, cells)) = Outline::of(rules, &root)
            && let earlier =
                if seed.is_multiple_of(2) && cells.len() < 20 && root.fields.len() == 1 { &boards[..] } else { &[] }
            && let Ok(mut board) =
                Board::new(rules, (&root, &outline, &cells), (earlier, &mut changes), budget).unwrap()
        {
            for (part, wanted) in &cases {
                let letters = board.letters(&Outline::of(rules, part).unwrap().1).expect(&context);
                let add = |all: Vec<Form>, forms: &mut Forms| {
                    all.into_iter().fold(Form::ZERO, |sum, value| forms.add(sum, value, &mut budget.meter()).unwrap())
                };
                let found = board.components(&letters, forms, budget).unwrap().map(|all| add(all, forms));
                assert_eq!(found, *wanted, "{} from {context}", rules.show(part));
            }
            boards.push(board);
            counts[0] += 1;
            if !seed.is_multiple_of(8) {
                continue;
            }
        }
        let is_small = root.fields[0].length().is_none_or(|length| length < 9);
        let packer = &mut PartPacker::default();
        if is_small && let Some(mut compiled) = Compiled::new(rules, packer, &[root], budget).unwrap() {
            for (part, wanted) in &cases {
                match compiled.value(rules, part, forms, budget) {
                    Ok(Some(Found::Value(found))) => assert_eq!(Some(found), *wanted, "{context}"),
                    Ok(_) => {}
                    Err(error) => assert_eq!(settled(Err(error)), *wanted, "{context}"),
                }
            }
            counts[1] += 1;
        }
    }
}

#[test]
fn random_boards_have_the_values_of_the_definition() {
    let (mut counts, rounds) = ([0; 2], rounds(150));
    with_deep_stack(|| (0..rounds).for_each(|seed| compare(&board_game(&mut Rng::with_seed(seed)), seed, &mut counts)));
    assert!(counts[0] > rounds && counts[1] > rounds / 16, "{counts:?}");
}

#[test]
fn random_boards_without_walls_have_the_values_of_the_definition() {
    let (mut counts, rounds) = ([0; 2], rounds(40));
    with_deep_stack(|| (0..rounds).for_each(|seed| compare(&open_game(&mut Rng::with_seed(seed)), seed, &mut counts)));
    assert!(counts[0] > rounds, "{counts:?}");
}

#[test]
fn random_heaps_lists_and_texts_have_the_values_of_the_definition() {
    let (mut counts, rounds) = ([0; 2], rounds(60));
    with_deep_stack(|| (0..rounds).for_each(|seed| compare(&other_game(&mut Rng::with_seed(seed)), seed, &mut counts)));
    assert!(counts[1] > rounds, "{counts:?}");
}
