//! The check of a quotient against the options of finitely many heaps.
//!
//! By induction on play, the losing classes are right exactly when the empty sum is not in one, a heap with no move has
//! class 1, no move joins two losing classes, and every other sum has a move to one. The monoid is then the quotient
//! if the heaps generate it and no two of its classes have the same outcomes beside all others.
//!
//! Only the condition on every other sum looks infinite. Write the sum as a row of heaps. Whether one of them has a
//! winning move depends just on that heap, the class of those before it and the class of those after it. So a sum with
//! no winning move is a path through pairs of classes, from (1, t) to (t, 1), and a search of the pairs rules it out.
//! That takes time in proportion to the square of the order, for each different heap.

use grundy_core::{Budget, Meter, Result};
use grundy_values::misere::{Class, Heaps, Quotient};
use rustc_hash::FxHashSet;

/// A sum of heaps, and what is wrong at it.
pub(super) type Fault = (Vec<usize>, &'static str);

/// A heap that can move, which stands for all with its class and options.
struct Heap {
    size: usize,
    class: Class,
    /// For each class, whether the heap has a move to a losing class beside it.
    wins_beside: Vec<bool>,
}

/// Where the quotient is not that of the heaps below `count`, all of which it speaks of.
pub(super) fn first_fault(
    quotient: &Quotient,
    game: &dyn Heaps,
    count: usize,
    budget: &Budget,
) -> Result<Option<Fault>> {
    let (monoid, meter) = (quotient.monoid(), &mut budget.meter());
    if quotient.is_losing(0) {
        return Ok(Some((Vec::new(), "it has no move, so the mover wins, but its class is losing")));
    }
    let classes = Vec::from_iter((0..count).map(|heap| quotient.of_small_heap(heap).expect("it speaks of the heap")));
    let (mut heaps, mut seen) = (Vec::new(), FxHashSet::default());
    for (size, &class) in classes.iter().enumerate() {
        meter.add(game.most_options(size) + monoid.order() as u64 / 8)?;
        let mut is_option = vec![false; monoid.order()];
        let product = |left: &[u32]| left.iter().fold(0, |x, &heap| monoid.times(x, classes[heap as usize]));
        game.options(size, &mut |left| is_option[usize::from(product(left))] = true);
        let options = Vec::from_iter(monoid.classes().filter(|&it| is_option[usize::from(it)]));
        if options.is_empty() && class != 0 {
            return Ok(Some((vec![size], "it has no move, but its class is not that of the empty sum")));
        }
        if !options.is_empty() && seen.insert((class, options.clone())) {
            meter.add((monoid.order() * options.len()) as u64 / 4)?;
            let wins = |rest| options.iter().any(|&option| quotient.is_losing(monoid.times(rest, option)));
            heaps.push(Heap { size, class, wins_beside: monoid.classes().map(wins).collect() });
        }
    }
    let Some(last_heaps) = last_heaps(quotient, &heaps, meter)? else {
        return Ok(Some((Vec::new(), "some class is that of no sum of heaps")));
    };
    let sum_of = |class: Class| {
        let steps = std::iter::successors(last_heaps[usize::from(class)], |&(_, rest)| last_heaps[usize::from(rest)]);
        steps.map(|(size, _)| size)
    };
    for heap in &heaps {
        let is_wrong =
            |&rest: &Class| heap.wins_beside[usize::from(rest)] && quotient.is_losing(monoid.times(heap.class, rest));
        if let Some(rest) = monoid.classes().find(is_wrong) {
            let sum = sum_of(rest).chain([heap.size]).collect();
            return Ok(Some((sum, "its class is losing, but it has a move to a losing class")));
        }
    }
    if let Some(sum) = sum_without_a_winning_move(quotient, &heaps, meter)? {
        return Ok(Some((sum, "its class is not losing, but it has no move to a losing class")));
    }
    let mut rows = FxHashSet::default();
    for class in monoid.classes() {
        meter.add(monoid.order() as u64 / 4)?;
        if !rows.insert(Vec::from_iter(monoid.row(class).iter().map(|&product| quotient.is_losing(product)))) {
            return Ok(Some((sum_of(class).collect(), "no sum tells its class from an earlier one")));
        }
    }
    Ok(None)
}

/// For each class but the identity, one heap of a shortest sum in it and the class of the rest.
type LastHeaps = Vec<Option<(usize, Class)>>;

/// `None` if some class has no sum.
fn last_heaps(quotient: &Quotient, heaps: &[Heap], meter: &mut Meter) -> Result<Option<LastHeaps>> {
    let (monoid, mut reached) = (quotient.monoid(), vec![0]);
    let mut last = vec![None; monoid.order()];
    for index in 0..monoid.order() {
        let Some(&rest) = reached.get(index) else { return Ok(None) };
        meter.add(heaps.len() as u64)?;
        for heap in heaps {
            let class = monoid.times(heap.class, rest);
            if class != 0 && last[usize::from(class)].is_none() {
                last[usize::from(class)] = Some((heap.size, rest));
                reached.push(class);
            }
        }
    }
    Ok(Some(last))
}

/// A sum of at least one heap whose class is not losing, and which has no move to one that is.
fn sum_without_a_winning_move(quotient: &Quotient, heaps: &[Heap], meter: &mut Meter) -> Result<Option<Vec<usize>>> {
    let (monoid, order) = (quotient.monoid(), quotient.monoid().order());
    meter.budget().reserve(order * (order + heaps.len() * 32))?;
    // For each class, the ways to write it as a heap and a rest.
    let mut ways = vec![Vec::new(); order];
    for heap in heaps {
        meter.add(order as u64)?;
        monoid.classes().for_each(|rest| ways[usize::from(monoid.times(heap.class, rest))].push((heap, rest)));
    }
    let mut is_seen = vec![false; order * order];
    for total in monoid.classes().filter(|&class| !quotient.is_losing(class)) {
        // Each pair is the class of the heaps so far and that of the rest, with its last heap and the pair before.
        let (mut pairs, mut index) = (vec![(0, total, None::<(usize, usize)>)], 0);
        while let Some(&(before, after, last)) = pairs.get(index) {
            meter.add(1 + ways[usize::from(after)].len() as u64 / 3)?;
            for &(heap, rest) in &ways[usize::from(after)] {
                if heap.wins_beside[usize::from(monoid.times(before, rest))] {
                    continue;
                }
                if rest == 0 {
                    let earlier = std::iter::successors(last, |&(_, index)| pairs[index].2);
                    return Ok(Some(earlier.map(|(size, _)| size).chain([heap.size]).collect()));
                }
                let longer = monoid.times(before, heap.class);
                if !std::mem::replace(&mut is_seen[usize::from(longer) * order + usize::from(rest)], true) {
                    pairs.push((longer, rest, Some((heap.size, index))));
                }
            }
            index += 1;
        }
    }
    Ok(None)
}
