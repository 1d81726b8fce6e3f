//! The search for a general law, round by round.
//!
//! A round lengthens the table, fits a formula to some of it, and tests that on the rest and then along random lines of
//! play. Each failure adds samples. A formula that survives goes to the prover, and is otherwise tested further.

use grundy_core::{Budget, Error, Int, Result};
use grundy_kernel::{Family, GeneralLaw, Gives, Prover};
use grundy_rules::{Interpreter, Part, Type};

use crate::Found;
use crate::argue::{Attempt, attempt};
use crate::automaton::AutomatonSearch;
use crate::domain::{Domain, Narrowing, unless_faulty};
use crate::draw::can_draw;
use crate::fit::{EFFORTS, Effort};
use crate::hints::Hints;
use crate::pool::Aim;
use crate::solver::{Solver, searching};
use crate::step::Reader;
use crate::table::Table;
use crate::testing::{Record, Setback, Turn, shrunk, test};
use crate::vocabulary::is_provable;

/// For each effort, the steps and the positions of the table, and how many formulas are tried.
const TABLES: [(u64, usize, usize); 3] = [(8_000_000, 900, 4), (20_000_000, 2500, 4), (40_000_000, 6000, 3)];

/// What a round of each effort is expected to take, if it finds nothing.
const FORECASTS: [u64; 3] = [10_000_000, 40_000_000, 150_000_000];

/// What the tests before a proof may take, the proof itself, and the further tests of a conjecture.
const FIRST_TEST_STEPS: u64 = 2_500_000;
const PROOF_STEPS: u64 = 180_000_000;
const FAR_TEST_STEPS: u64 = 20_000_000;

/// The tests of a conjecture pass well beyond any size up to this, and no further.
const LARGEST_MENTION: u32 = 32;

/// A domain and what has been worked out in it.
struct Branch {
    domain: Domain,
    table: Table,
    /// The next effort.
    level: usize,
    has_faults: bool,
}

/// The search for a law of one family.
pub struct Search {
    family: Family,
    wants_values: bool,
    examples: Vec<Part>,
    hints: Hints,
    /// Those that are still to be made, the last first.
    narrowings: Vec<Narrowing>,
    branches: Vec<Branch>,
    /// Laws that someone has stated, which are tried first.
    suggested: Vec<GeneralLaw>,
    /// The texts of those that have had their tests.
    tried: Vec<String>,
    found: Option<Found>,
    obstacle: Option<String>,
    /// Whether a proof has failed to show that play ends, which no other formula would mend.
    may_not_end: bool,
    automaton: AutomatonSearch,
}

impl Search {
    /// A search for a law of values, or else of results, that covers some parts of the family. With none, it covers as
    /// many as it can. `None` if the fields are not numbers, lists of numbers and texts.
    pub fn new(family: &Family, wants_values: bool, examples: Vec<Part>) -> Option<Search> {
        let narrowings = if examples.is_empty() {
            vec![Narrowing::Bounds, Narrowing::None]
        } else {
            vec![Narrowing::Shapes, Narrowing::Bounds]
        };
        let (hints, (branches, suggested, tried, found, obstacle)) =
            (Hints::of(family.rules(), []), Default::default());
        let search = Search {
            automaton: AutomatonSearch::new(family, wants_values, &hints, &examples),
            family: family.clone(),
            wants_values,
            examples,
            hints,
            narrowings,
            branches,
            suggested,
            tried,
            found,
            obstacle,
            may_not_end: false,
        };
        (!family.names().is_empty() && family.fields().all(|(_, field)| can_draw(field))).then_some(search)
    }

    /// Has the next round try this law before any guess of its own.
    pub fn suggest(&mut self, law: GeneralLaw) {
        self.suggested.push(law);
    }

    /// Runs all its rounds, unless it is stopped.
    pub fn run(&mut self, budget: &Budget) -> Result<()> {
        while self.forecast().is_some() {
            self.advance(budget)?;
        }
        Ok(())
    }

    /// Its family.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// The surest law so far.
    pub fn found(&self) -> Option<&Found> {
        self.proved_formula().or(self.automaton.found.as_ref()).or(self.found.as_ref())
    }

    fn proved_formula(&self) -> Option<&Found> {
        self.found.as_ref().filter(|found| matches!(found, Found::Proved(..)))
    }

    /// A formula reads better than an automaton, and claims can follow from it. That is worth the quick rounds, unless the
    /// law is only to answer for some examples.
    fn wants_a_formula(&self) -> bool {
        let is_quick =
            self.branches.iter().any(|it| it.level == 0) || self.found.is_none() && !self.narrowings.is_empty();
        self.automaton.found.is_none() || self.examples.is_empty() && is_quick
    }

    /// Why there is no law so far.
    pub fn obstacle(&self) -> &str {
        self.obstacle.as_deref().or(self.automaton.obstacle.as_deref()).unwrap_or("no short formula fits")
    }

    /// The steps that the next round is expected to take, unless the search has ended.
    pub fn forecast(&self) -> Option<u64> {
        if self.automaton.is_due() || !self.wants_a_formula() {
            return self.automaton.is_due().then_some(FORECASTS[1]);
        }
        let level = self.narrowings.last().map(|_| 0).or(self.branches.iter().map(|branch| branch.level).min());
        FORECASTS.get(level?).copied().filter(|_| self.found.is_none() || self.hints.wants_a_proof)
    }

    /// One round. After a stop it can be tried again.
    pub fn advance(&mut self, budget: &Budget) -> Result<()> {
        self.automaton.before_a_round(budget)?;
        if !self.automaton.is_due() && self.wants_a_formula() {
            self.advance_formulas(budget)?;
        }
        self.automaton.after_a_round(self.proved_formula().is_some(), budget)
    }

    fn advance_formulas(&mut self, budget: &Budget) -> Result<()> {
        if let Some(&narrowing) = self.narrowings.last().filter(|_| self.found.is_none()) {
            let domain = unless_faulty(Domain::new(&self.family, &self.hints, &self.examples, narrowing, budget))?;
            self.narrowings.pop();
            let Some(domain) = domain.filter(|new| self.branches.iter().all(|old| old.domain.guard() != new.guard()))
            else {
                return Ok(());
            };
            let table = Table::new(&domain, self.wants_values);
            self.branches.push(Branch { domain, table, level: 0, has_faults: false });
        }
        let is_elsewhere = |branch: &Branch| {
            self.found.as_ref().is_some_and(|it| it.law().guard_text() != branch.domain.guard().as_deref())
        };
        let Some(index) =
            (0..self.branches.len()).min_by_key(|&at| (is_elsewhere(&self.branches[at]), self.branches[at].level))
        else {
            return Ok(());
        };
        let mut branch = self.branches.remove(index);
        let ended = match self.round(&mut branch, budget) {
            Err(fault @ Error::Input(_)) => {
                (branch.has_faults, branch.level) = (true, EFFORTS.len());
                self.obstacle = Some(format!("no law can hold, because for some part {}", fault.message()));
                Ok(())
            }
            ended => ended,
        };
        // A wider domain has all the cases of a narrower one and more, so only the narrowest gets the last effort.
        let has_narrower = self.branches[index..].iter().any(|other| !other.has_faults);
        branch.level += usize::from(has_narrower && branch.level + 1 == EFFORTS.len());
        self.branches.insert(index, branch);
        ended
    }

    fn round(&mut self, branch: &mut Branch, budget: &Budget) -> Result<()> {
        let (family, Some(&(steps, wanted, tries))) = (self.family.clone(), TABLES.get(branch.level)) else {
            self.hints.wants_a_proof = false;
            return Ok(());
        };
        let solver = &mut Solver::new(family.rules(), budget);
        branch.table.grow(steps, wanted, &mut branch.domain, solver, budget)?;
        if branch.table.has_splits && !branch.table.is_of_values && family.rules().impartial().is_some() {
            branch.table = Table::new(&branch.domain, true);
            branch.table.grow(steps, wanted, &mut branch.domain, solver, budget)?;
        }
        if branch.table.has_other_kinds || branch.table.has_splits && !branch.table.is_of_values {
            self.obstacle =
                Some("a move leaves a part of another kind, or several parts that have no values".to_owned());
            branch.level = EFFORTS.len();
            return Ok(());
        }
        for law in if branch.level == 0 { self.suggested.clone() } else { Vec::new() } {
            let bodies = Vec::from_iter(law.bodies().iter().map(|body| body.source.text()));
            let law = GeneralLaw::new(&family, law.gives(), branch.domain.guard().as_deref(), &bodies, budget)?;
            if self.found.is_none() && self.wrong_rows(&law, branch, budget)?.iter().all(Vec::is_empty) {
                self.examine(&law, branch, solver, budget)?;
                // A law in other words may be proved, and this one then follow from it.
                self.hints.wants_a_proof |= matches!(self.found, Some(Found::Conjectured(..))) && !self.may_not_end;
            }
        }
        let mut bodies = vec![None; family.movers()];
        let for_fits = &budget.attempt().with_steps(u64::MAX);
        for _ in 0..if self.found.is_none() || self.hints.wants_a_proof { tries } else { 0 } {
            if for_fits.steps_spent() > 2 * FORECASTS[branch.level] {
                break;
            }
            let Some(law) = self.guess(branch, &mut bodies, for_fits)? else { break };
            let mut wrong = self.wrong_rows(&law, branch, budget)?;
            if wrong.iter().all(Vec::is_empty) {
                if !self.examine(&law, branch, solver, budget)? {
                    break;
                }
                wrong = self.wrong_rows(&law, branch, budget)?;
            }
            for ((body, pool), wrong) in bodies.iter_mut().zip(&mut branch.table.pools).zip(wrong) {
                body.take_if(|_| pool.heed(wrong, &mut branch.domain.drawer.rng));
            }
        }
        // A conjecture may have a form that the prover follows, which is worth the rounds up to the next effort.
        let is_unproved = |found: &Found| !found.law().bodies().iter().all(|body| is_provable(body.source.text()));
        let is_worth_more = self.found.as_ref().is_some_and(is_unproved) && self.can_follow_the_rules(branch, budget);
        let is_the_first = !self.hints.wants_a_proof;
        self.hints.wants_a_proof = is_worth_more && !self.may_not_end && branch.level + usize::from(!is_the_first) <= 1;
        branch.level += usize::from(!(self.hints.wants_a_proof && is_the_first));
        Ok(())
    }

    /// Whether the prover has terms for the rules and the domain, which it shows by coming to a verdict on any law.
    fn can_follow_the_rules(&self, branch: &Branch, budget: &Budget) -> bool {
        let law = GeneralLaw::new(
            &self.family,
            Gives::Result,
            branch.domain.guard().as_deref(),
            &["1", "1"][..self.family.movers()],
            budget,
        );
        let doubt = law.and_then(|law| Prover::new(&law, budget)?.show_safety());
        doubt.is_ok_and(|doubt| doubt.is_none_or(|doubt| doubt.suspect.is_some()))
    }

    /// A law with a new formula for each player who has none.
    fn guess(
        &self,
        branch: &Branch,
        bodies: &mut [Option<(Gives, String)>],
        budget: &Budget,
    ) -> Result<Option<GeneralLaw>> {
        let (family, pools, effort): (_, _, Effort) = (&self.family, &branch.table.pools, EFFORTS[branch.level]);
        let gives = match family.rules().convention().is_scoring
            || pools.iter().flat_map(|it| &it.rows).any(|row| row.1 == 0)
        {
            _ if branch.table.is_of_values => Gives::Value,
            true => Gives::Result,
            false => Gives::Outcome,
        };
        let names = Vec::from_iter(family.fields().map(|(name, field)| (name.to_owned(), field.ty())));
        let aim = Aim { names: &names, hints: &self.hints, holds_at: (gives == Gives::Outcome).then_some(-1) };
        for (body, pool) in bodies.iter_mut().zip(pools) {
            if body.as_ref().is_none_or(|body| body.0 != gives) {
                *body = pool.guess(&aim, effort, budget)?.map(|(text, _)| (gives, text));
            }
            if body.is_none() {
                return Ok(None);
            }
        }
        let bodies = Vec::from_iter(bodies.iter().flatten().map(|body| body.1.as_str()));
        let law = unless_faulty(GeneralLaw::new(family, gives, branch.domain.guard().as_deref(), &bodies, budget))?;
        Ok(law.inspect(|law| budget.note(|| format!("a guess from {} positions: {law}", branch.table.count()))))
    }

    /// For each player, the rows of the table that a law gets wrong.
    fn wrong_rows(&self, law: &GeneralLaw, branch: &Branch, budget: &Budget) -> Result<Vec<Vec<usize>>> {
        let (reader, table) = (&mut Reader::new(law, budget), &branch.table);
        let mut answer = |fields: &[_], mover: usize| {
            let stated = unless_faulty(reader.at(&branch.domain.part(fields.to_vec()), mover))?;
            Ok(match stated.and_then(|stated| i64::try_from(stated).ok()) {
                Some(value) if law.gives() == Gives::Value && !table.is_of_values => {
                    Some(if value == 0 { -1 } else { 1 })
                }
                stated => stated,
            })
        };
        table.pools.iter().enumerate().map(|(mover, pool)| pool.wrong(|fields| answer(fields, mover))).collect()
    }

    /// Tests and proves a law that fits the table. It says whether that has changed the table or the domain.
    fn examine(
        &mut self,
        law: &GeneralLaw,
        branch: &mut Branch,
        solver: &mut Solver<'_>,
        budget: &Budget,
    ) -> Result<bool> {
        if self.tried.contains(&law.to_string()) {
            return Ok(false);
        }
        let setback = self.judge(law, branch, budget)?;
        self.tried.push(law.to_string());
        match setback {
            None => Ok(false),
            Some(Setback::Leaves(part)) => {
                branch.domain.widen_for(&part, &mut Interpreter::new(self.family.rules(), budget))
            }
            Some(Setback::Fails(turn)) => {
                let turn = shrunk(law, &branch.domain, turn, 2_000_000, budget)?;
                let shown = self.family.rules().show(&turn.0).to_string();
                budget.note(|| format!("the guess fails at {shown:.200}, or one move on"));
                self.obstacle = Some(format!("the last formula that fitted is wrong at {shown:.200}, or one move on"));
                let add = |attempt: &Budget| branch.table.add(&turn, 200, &mut branch.domain, solver, attempt);
                Ok(searching(20_000_000, budget, add)?.0.is_some())
            }
        }
    }

    fn judge(&mut self, law: &GeneralLaw, branch: &mut Branch, budget: &Budget) -> Result<Option<Setback>> {
        let (mut record, mut seen, domain) = (Record::default(), Vec::<Turn>::new(), &mut branch.domain);
        if let Some(setback) = test(law, domain, (FIRST_TEST_STEPS, false), &mut record, &mut seen, budget)? {
            return Ok(Some(setback));
        }
        // Small positions have the rare cases, and large ones leave no room for chance.
        for (mover, pool) in branch.table.pools.iter().enumerate() {
            let rows = domain.drawer.rng.choose_multiple(&pool.rows, 150);
            seen.extend(rows.into_iter().map(|row| (domain.part(row.0.clone()), mover)));
        }
        domain.drawer.rng.shuffle(&mut seen);
        let unproved = match attempt(law, domain, &self.hints, &seen, &budget.attempt().with_steps(PROOF_STEPS)) {
            Ok(Attempt::Proved(proved, argument)) => {
                self.found = Some(Found::Proved(proved, argument));
                return Ok(None);
            }
            Ok(Attempt::Setback(setback)) => return Ok(Some(setback)),
            Ok(Attempt::Unproved(reason)) => reason,
            Ok(Attempt::MayNotEnd(reason)) => {
                self.may_not_end = true;
                reason
            }
            Err(stop) => return Err(stop),
        };
        budget.check()?;
        let unproved = unproved.trim_start_matches("out of reach: ").to_owned();
        budget.note(|| format!("the guess is not proved: {unproved}"));
        if self.found.is_some() {
            return Ok(None);
        }
        if let Some(setback) = test(law, domain, (FAR_TEST_STEPS, true), &mut record, &mut seen, budget)? {
            return Ok(Some(setback));
        }
        let largest = &self.family.rules().mentions().largest;
        if *largest > Int::from(LARGEST_MENTION) || record.whole < 50 || branch.table.count() < 150 {
            self.obstacle = Some(format!(
                "a formula fits, but {unproved}, and tests cannot cover what the rules do at large sizes"
            ));
            return Ok(None);
        }
        self.found = Some(Found::Conjectured(law.clone(), evidence(&record, branch), unproved));
        Ok(None)
    }
}

fn evidence(record: &Record, branch: &Branch) -> String {
    let (fields, count) = (&branch.domain.drawer.fields, branch.table.count());
    let sizes = |length: usize, top: i64| {
        let of_lists = fields.iter().any(|it| it.ty() != Type::INT).then(|| format!("lengths up to {length}"));
        let of_numbers = fields.iter().any(|it| it.ty() != Type::TEXT).then(|| format!("numbers up to {top}"));
        Vec::from_iter(of_lists.into_iter().chain(of_numbers)).join(" and ")
    };
    let whole = format!(
        "checked at {count} positions that were worked out in full, and against all the moves of {} more, with {}",
        record.whole,
        sizes(record.length, record.top)
    );
    match record.partial {
        0 => whole,
        count => format!(
            "{whole}, and against some moves of {count} with {}",
            sizes(record.partial_length, record.partial_top)
        ),
    }
}
