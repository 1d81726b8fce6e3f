use std::collections::BTreeMap;

use grundy_core::{Budget, Int, Source};
use grundy_rules::ir::Choice;
use grundy_values::{Form, Forms, Side};

use crate::ring::reduce;

const POOLS: [&[&str]; 4] = [
    &["0", "*", "*2", "*5", "1", "-1*", "-2*3", "3*2"],
    &["0", "^", "v", "v*", "^2*2", "*", "*3", "1/2v", "-1/2*"],
    &["2", "-4", "6*", "1/1099511627776", "-1e9"],
    &["+-1", "{2|0}", "-1", "*", "Tiny(1)", "{0|-1}", "^"],
];

#[test]
fn counts_are_those_of_trying_every_choice() {
    let (mut rng, mut forms, meter) = (fastrand::Rng::with_seed(3), Forms::new(), &mut Budget::unlimited().meter());
    for round in 0..1200 {
        let pool = POOLS[round % POOLS.len()];
        let mut read = |_| forms.read(&Source::new("value", pool[rng.usize(..pool.len())]), meter).unwrap();
        let items = Vec::from_iter((0..round / 4 % 6).map(&mut read));
        let (size, mover) = (rng.usize(..5), Side::BOTH[rng.usize(..2)]);
        let choice = Choice { ordered: rng.u8(..4) > 0, winning: rng.bool() };
        let modulus =
            [None, Some(1), Some(2), Some(3), Some(12), Some(101), Some(998_244_353)][rng.usize(..7)].map(Int::from);

        let mut sums = vec![(Form::ZERO, 0)];
        for _ in 0..size {
            let longer = sums.iter().flat_map(|&(sum, first)| (first..items.len()).map(move |index| (sum, index)));
            let mut add =
                |(sum, index)| (forms.add(sum, items[index], meter).unwrap(), if choice.ordered { 0 } else { index });
            sums = longer.map(&mut add).collect();
        }
        let wanted = sums.iter().filter(|(sum, _)| mover.wins_starting(forms.outcome(*sum)) == choice.winning).count();

        let mut histogram = BTreeMap::<_, Int>::new();
        items.iter().for_each(|&item| *histogram.entry(forms.export(item, meter).unwrap()).or_default() += 1);
        let found = super::count(choice, size, (&histogram, mover), modulus.as_ref(), meter);
        assert_eq!(
            found,
            Ok(reduce(wanted.into(), modulus.as_ref())),
            "{size} of {histogram:?}, {choice:?}, {modulus:?}"
        );
    }
}
