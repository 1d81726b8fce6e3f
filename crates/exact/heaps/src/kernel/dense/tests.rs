use fastrand::Rng;

use super::*;
use crate::definition::game;

/// Values that often repeat their neighbours, so that products cancel. No game need have them.
fn random_values(random: &mut Rng, count: usize, bound: u16) -> Vec<u16> {
    let mut values = vec![0];
    while values.len() < count {
        let (value, repeats) = (random.u16(..bound), if random.bool() { 1 } else { random.usize(1..20) });
        values.extend(std::iter::repeat_n(value, repeats.min(count - values.len())));
    }
    values
}

#[test]
fn a_searched_page_has_the_values_of_all_splits_and_no_others() {
    let (random, room) = (&mut Rng::with_seed(17), &mut Room::default());
    let games = [game("0.4"), HeapGame::grundys_game()];
    for isa in Isa::usable().into_iter().chain([Isa::Emulated]) {
        let rounds = if isa == Isa::Emulated { 2 } else { 40 };
        for bound in (1..=14).map(|bits| 1 << bits).cycle().take(14 * rounds) {
            let (game, count) = (&games[random.usize(..2)], 40 + random.usize(..3000) / random.usize(1..6));
            let (items, total) = (random_values(random, count, bound), count - random.usize(..10));
            // The last few values arrive after the first pages are searched.
            let (early, early_pages) = (count - random.usize(..20), random.usize(..4));
            let (mut planes, mut splits) = (Planes::new(count + 1, isa), Splits::default());
            let mut finish = |splits: &mut Splits, known: Known<'_>, page: usize| {
                while !splits.is_searched(page) {
                    splits.search(known, page, usize::MAX, room);
                }
            };
            (1..early).for_each(|heap| planes.record(heap, items[heap].into()));
            splits.reset(game, total, early);
            for page in 0..early_pages.min(planes.bound.div_ceil(PAGE)) {
                finish(&mut splits, Known { values: Values::U16(&items[..early]), planes: &planes, isa }, page);
            }
            (early..count).for_each(|heap| planes.record(heap, items[heap].into()));
            let known = Known { values: Values::U16(&items), planes: &planes, isa };
            splits.add_late_splits(known);

            let mut expected = vec![Page::EMPTY; planes.bound.div_ceil(PAGE)];
            for value in (1..=game.last_small_part(total)).map(|part| usize::from(items[part] ^ items[total - part])) {
                expected[value / PAGE].insert(value);
            }
            for (page, expected) in expected.iter().enumerate() {
                finish(&mut splits, known, page);
                assert_eq!(splits.page(page).bytes(), expected.bytes(), "page {page} of {total}, {bound}, {isa:?}");
            }
        }
    }
}
