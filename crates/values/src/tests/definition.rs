//! Games as bare trees that are never simplified, and what the definitions say of them.

use grundy_core::{Budget, Meter, Source};
use rustc_hash::FxHashMap;

use crate::{Form, Forms};

pub fn rounds(default: u64) -> u64 {
    std::env::var("GRUNDY_FUZZ_ROUNDS").map_or(default, |rounds| rounds.parse().unwrap())
}

/// Trees, each with the form that [`Forms`] gives it.
pub struct Trees {
    pub forms: Forms,
    pub meter: Meter,
    pub options: Vec<[Vec<usize>; 2]>,
    pub values: Vec<Form>,
    of_form: FxHashMap<Form, usize>,
    wins: FxHashMap<(Vec<(usize, bool)>, usize), bool>,
}

impl Trees {
    pub fn new() -> Trees {
        let (forms, options, values, of_form, wins) = Default::default();
        Trees { forms, meter: Budget::unlimited().meter(), options, values, of_form, wins }
    }

    /// Random trees of a few levels, grown from some values with names.
    pub fn random(rng: &mut fastrand::Rng, seeds: &[&str], count: usize) -> Trees {
        let mut trees = Trees::new();
        let mut pool = Vec::new();
        for text in seeds {
            let form = trees.read(text);
            pool.push(trees.tree_of(form));
        }
        let least = usize::from(seeds.iter().all(|text| !text.contains('1')));
        for _ in 0..count {
            let sides = [(); 2].map(|()| (0..rng.usize(least..4)).map(|_| pool[rng.usize(..pool.len())]).collect());
            pool.push(trees.push(sides));
        }
        trees
    }

    pub fn read(&mut self, text: &str) -> Form {
        self.forms.read(&Source::new("value", text), &mut self.meter).unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn show(&mut self, form: Form) -> String {
        self.forms.export(form, &mut self.meter).unwrap().to_string()
    }

    pub fn push(&mut self, sides: [Vec<usize>; 2]) -> usize {
        let [left, right] = sides.each_ref().map(|side| Vec::from_iter(side.iter().map(|&it| self.values[it])));
        self.values.push(self.forms.make(&left, &right, &mut self.meter).unwrap());
        self.options.push(sides);
        self.options.len() - 1
    }

    /// The tree of a canonical form.
    pub fn tree_of(&mut self, form: Form) -> usize {
        if let Some(&tree) = self.of_form.get(&form) {
            return tree;
        }
        let sides = self.forms.options(form).unwrap().map(<[Form]>::to_vec);
        let sides = sides.map(|side| side.into_iter().map(|option| self.tree_of(option)).collect());
        let tree = self.push(sides);
        assert_eq!(self.values[tree], form, "a form is made of its own options");
        self.of_form.insert(form, tree);
        tree
    }

    /// Whether the mover, 0 for Left, wins a sum of trees. Each comes with whether it is negated.
    pub fn mover_wins(&mut self, mut sum: Vec<(usize, bool)>, mover: usize) -> bool {
        sum.sort_unstable();
        if let Some(&known) = self.wins.get(&(sum.clone(), mover)) {
            return known;
        }
        let wins = (0..sum.len()).any(|at| {
            self.options[sum[at].0][mover ^ usize::from(sum[at].1)].clone().into_iter().any(|option| {
                let mut after = sum.clone();
                after[at].0 = option;
                !self.mover_wins(after, 1 - mover)
            })
        });
        self.wins.insert((sum, mover), wins);
        wins
    }

    pub fn at_most(&mut self, low: usize, high: usize) -> bool {
        !self.mover_wins(vec![(low, false), (high, true)], 0)
    }

    pub fn is_zero(&mut self, sum: &[(usize, bool)]) -> bool {
        !self.mover_wins(sum.to_vec(), 0) && !self.mover_wins(sum.to_vec(), 1)
    }

    pub fn height(&self, tree: usize) -> usize {
        self.options[tree].iter().flatten().map(|&option| 1 + self.height(option)).max().unwrap_or(0)
    }
}

/// The values that random trees grow from: hot ones, all-small ones, and numbers alone.
pub const SEEDS: [&[&str]; 4] = [
    &["0", "1", "-1", "2", "-2", "1/2", "*"],
    &["0", "*", "*2", "^", "v", "^*", "v2", "^*3"],
    &["0", "1", "-1/4", "1*", "1^", "3/8", "+-1", "Tiny(1)"],
    &["0", "*"],
];
