//! Which methods there are, and every threshold by which work is shared among them.
//!
//! A step is about ten nanoseconds, so [`SECOND`] of them take about a second.

use grundy_core::Status::{self, Computed, Conjectured, Proved};
use grundy_count::Thresholds;
use grundy_discover::Scale;

use crate::method::{Method, Round};
use crate::methods::compiled::Way;
use crate::methods::*;
use crate::store::FillAhead;

pub(crate) const SECOND: u64 = 100_000_000;

/// What a question may spend on laws when it has no time limit.
pub(crate) const LAW_FUEL: u64 = 20 * SECOND;

/// The share of a limit that is kept back, to answer from what has been found by then.
pub(crate) const KEPT_BACK: f32 = 0.2;

/// A solution seeks a formula for an automaton of up to so many states, and for so long.
pub(crate) const REWORDED_STATES: usize = 16;
pub(crate) const REWORDING_FUEL: u64 = 20_000_000;

/// The same for an analysis, which has nothing left to do but write a certificate.
pub(crate) const KEPT_BACK_BY_ANALYSIS: f32 = 0.05;

/// The share of its time and fuel that an analysis keeps from the search for a misère quotient, which may never end.
pub(crate) const KEPT_BACK_BY_A_QUOTIENT: f32 = 0.3;

/// The most heaps that a misère quotient is sought for unasked. Its memory grows with their square, to some 300 MB.
const QUOTIENT_HEAPS: usize = 10_000;

/// What counting the winning moves of one heap under a quotient spends on a period, before any plan may be tried.
pub(crate) const MOVES_BY_PERIOD_FUEL: u64 = SECOND / 2;

/// So few Nim heaps are likely to have a law, whose automata serve every row of a question.
pub(crate) const FEW_NIM_HEAPS: usize = 3;

/// Where a list is the sum of its items, an analysis gives this to the law of one item, and at most half of its time.
pub(crate) const LAW_FUEL_FOR_ITEMS: u64 = LAW_FUEL / 4;

/// Once the values of items or the canonical forms are proved, a formula for the winner would say no more, and gets only this.
pub(crate) const LAW_FUEL_BESIDE_ITEMS: u64 = 2 * SECOND;

/// What a plot spends on finding a period to mark.
pub(crate) const LAW_FUEL_FOR_A_PLOT: u64 = SECOND;

/// Once a hopeless problem with two sides has had this much for a law of its own, a law of its parts' forms gets as much.
pub(crate) const FORM_LAW_FUEL: u64 = SECOND;

/// What a submission spends on a law where a table or a search would suit a contest too.
pub(crate) const LAW_FUEL_BESIDE_A_PROGRAM: u64 = SECOND / 2;

/// A list or text with more items is seldom within reach of a search.
pub(crate) const LONGEST_SEARCHED: usize = 30;

/// A judge seeks no law for an input that sets a param to a longer list or text.
pub(crate) const LONGEST_PARAM_OF_A_LAW: usize = 2000;

/// While several settings of the params are left, the first rounds of the search for a problem's law come soon, whatever the outlook.
pub(crate) const LAW_FUEL_FOR_SETTINGS: u64 = SECOND * 2 / 3;

/// A judge's first turn at exact work, before it asks whether a law is needed. Each later one is three times as long.
pub(crate) const JUDGE_GLANCE: u64 = SECOND / 40;

/// That turn is repeated for as long as its cases take no more than this each, since no law would answer them sooner.
pub(crate) const QUICK_CASE: u64 = 1000;

/// About what a case costs when many are answered at once, in machine words.
pub(crate) const STEPS_PER_ROW: u64 = 20;

/// The eighths of a step that the search for a problem's law gets for each of exact work: where that looks hopeless,
/// where it has laws of its own or may yet do, and where it looks within reach.
pub(crate) const LAW_SHARES: [u64; 3] = [320, 32, 2];

/// The share of the time left that a turn of exact work keeps back, in those three cases.
pub(crate) const KEPT_FOR_A_LAW: [f32; 3] = [0.93, 0.7, 0.3];

/// What a submission spends on a law of its problem, where a search may do and where it looks hopeless.
pub(crate) const PROBLEM_LAW_FUEL: [u64; 2] = [SECOND / 4, SECOND];

/// What exact work still gets once a conjecture is at hand, in those three cases.
pub(crate) const FUEL_BESIDE_A_CONJECTURE: [u64; 3] = [SECOND / 10, 2 * SECOND, 30 * SECOND];

/// Before a submission is written, the rules are tried on the smallest few tests of a set, for at most this long.
pub(crate) const TRIAL_TESTS: usize = 8;
pub(crate) const TRIAL_OUT_OF: usize = 100;
pub(crate) const TRIAL_FUEL: u64 = SECOND / 4;

/// Once a law has settled the winner, the value and the moves each get this much, since exact work on them may never
/// end. Most of it may go to a law of their own.
pub(crate) const FURTHER_FUEL: u64 = 4 * SECOND;
pub(crate) const FURTHER_LAW_FUEL: u64 = 3 * SECOND;

/// What they get once a first winning move has, which has already shown them to cost far more than the winner.
pub(crate) const FUEL_AFTER_A_WIN: u64 = 2 * SECOND;

/// What a canonical form gets once the winner is known, and what those after all the moves get together.
pub(crate) const FORM_FUEL: u64 = SECOND / 2;

/// A search beside a table first has this fraction of a round, since the table is mostly the better way.
pub(crate) const GLANCE: u64 = 16;

/// A search that settles no position with this fraction of the steps that are left will hardly end within them.
pub(crate) const STALL: u64 = 20;

/// What is spent on finding some winning moves where they cannot all be counted.
pub(crate) const FINDING_FUEL: u64 = SECOND / 5;

/// What a score gets once the winner is known. It is what a scoring game is solved for, so it gets more than a count.
pub(crate) const SCORE_FUEL: u64 = 20 * SECOND;

/// What is spent on counting the moves of a lost position, all of which are best.
pub(crate) const LOST_MOVES_FUEL: u64 = SECOND / 500;

/// What a lost game spends on the most stubborn move. Any move loses as surely as another.
pub(crate) const WEIGHING_FUEL: u64 = 2 * SECOND;

/// What turning a formula into an automaton for counting may take. Past that it is translated where it is used.
pub(crate) const FORMULA_STEPS: u64 = 3_000_000;

/// A table that is forecast to take no more than this is simply filled.
pub(crate) const CHEAP: u64 = 2_000_000;

/// Values serve more questions than winners do, so a sieve has to be this many times quicker than a table.
pub(crate) const SIEVE_WEIGHT: u64 = 4;

/// What starting the methods on a goal costs, beside their own work. It is most of the work where each move is a goal.
pub(crate) const STEPS_PER_GOAL: u64 = 200;

/// About what one entry of a table costs by a law. A table that is cheaper than that from the rules needs no law.
pub(crate) const STEPS_BY_LAW: u64 = 10;

/// The summary of a table with more entries than this is counted from its law, and so is a loop in a safe game.
pub(crate) const WORTH_COUNTING: u64 = 1 << 20;

/// Once this many parts of a sum are won, the values of the others are asked for at once.
pub(crate) const MANY_PARTS: usize = 8;

/// The most settings of constant fields whose laws are kept, and of params whose whole games are.
pub(crate) const MOST_SETTINGS: usize = 4096;
pub(crate) const MOST_GAMES: usize = 16;

/// A long loop has a goal for each item, so `--verbose` hears of only this many turns.
pub(crate) const MOST_NOTES: usize = 100;

pub(crate) const FILL_AHEAD: FillAhead =
    FillAhead { climb: 16, line_steps: SECOND, steps_per_miss: 1000, share_of_forecast: 8, overrun: 8 };

/// When a loop of a question is planned, and what its plans may spend.
pub(crate) const COUNTING: Thresholds = Thresholds {
    // 4,096 rounds of the interpreter, which is about what the quickest plan takes.
    short_steps: 122_880,
    // Some minutes.
    hopeless_steps: 30 << 31,
    // Too little to notice, and enough for most laws and automata.
    least_steps: 3_000_000,
    // A quick plan should not wait long on another's failure.
    brief_steps: 24_000_000,
    // A game with no law should be counted in little more than the time of its table.
    share_of_a_quick_run: 2,
    // Starting a column costs about as much as a few rounds of the interpreter.
    shortest_column: 16,
    often: 64,
    // One digit order is often far quicker than the other, so both start small. The last attempt takes some seconds.
    first_automaton_steps: 750_000,
    last_automaton_steps: 2 * SECOND,
    few_variants: 8,
    // About a minute; but where a long loop is walked in full, another plan may do far better.
    most_visits: 1 << 26,
    most_plain_visits: 1 << 17,
    // Along a period the parts are many and small, so a table is quicker than any plan.
    most_tabulated: 1 << 16,
    // A quotient gives the moves of even one part.
    few_misere_parts: 0,
};

/// Each round has four times the steps of the one before, from 5 ms to 5 s, and a table eight times as large.
pub(crate) const ROUNDS: [Round; 6] = [round(1), round(2), round(3), round(4), round(5), round(6)];

const fn round(number: usize) -> Round {
    let scale = Scale {
        table_bits: 5 + 3 * number as u32,
        repairs: if number < 4 { 1 << number } else { 16 },
        window: if number < 5 { 32 << (2 * number) } else { 1 << 14 },
        // Formulas need only a small table, so once is enough.
        fits_formulas: number == 2,
        deepens: number >= 3,
    };
    Round { number, steps: 1 << (17 + 2 * number), scale }
}

/// The steps of a first look at a whole position.
const LOOK: u64 = 100_000;

/// The same where many games differ only in their params, and compiling them has proved cheap.
pub(crate) const SHORTEST_LOOK: u64 = 2000;

const fn compiled(way: Way, is_for_winners: bool, after: u64) -> compiled::Compiled {
    // Winners have the search for values to fall back on, which compiling in vain would hold up.
    compiled::Compiled {
        way,
        is_for_winners,
        after,
        most_for_compiling: if is_for_winners { SECOND } else { u64::MAX },
    }
}

const fn general(accepts: Status, after_if_far: u64, after: u64) -> by_general_law::ByGeneralLaw {
    by_general_law::ByGeneralLaw { accepts, after_if_far, after, longest: LONGEST_SEARCHED, largest: 100_000 }
}

const fn by_quotient(is_for_far_heaps: bool, most_beside_a_search: u64) -> by_quotient::ByNewQuotient {
    by_quotient::ByNewQuotient {
        most_heaps: QUOTIENT_HEAPS,
        is_for_far_heaps,
        most_beside_a_search,
        few_heaps: LONGEST_SEARCHED,
    }
}

const fn by_form_law(accepts: Status, after_if_far: u64) -> by_form_law::ByFormLaw {
    by_form_law::ByFormLaw {
        accepts,
        after_if_far,
        after_once_used: LOOK / 4,
        after: 6 * SECOND,
        largest_table: 1 << 25,
        longest: 1000,
    }
}

const fn sum_of_forms(accepts: Status, is_for_sums: bool, after: u64) -> sum_of_forms::SumOfForms {
    sum_of_forms::SumOfForms { accepts, is_for_sums, after, after_once_used: if after < LOOK { after } else { LOOK } }
}

/// Every method. Among jobs that have spent alike, the earlier goes first.
pub(crate) const METHODS: &[Entry] = &[
    // Theorems that make a position a sum. Their side conditions are soon checked.
    method("items, runs and regions", Computed, 1, &pieces::AsPieces),
    // The look for faults covers a small game in full, and is too short to notice in a large one.
    method("safe play", Computed, 1, &safe_play::BySafePlay { looking_steps: ROUNDS[0].steps }),
    // Lists with many equal stretches are better searched as they are, so this only takes its turns.
    method(
        "the ends of stretches",
        Computed,
        1,
        &stretches::InStretches { shortest: 32, after: 2 * LOOK, fault_steps: 2 * SECOND },
    ),
    // Positions and tables, by what is at hand.
    method("a sliding range", Proved, 1, &sliding_range::SlidingRange { after: SECOND / 20 }),
    method("runs of equal values", Computed, 1, &runs::Runs),
    // Below 4,096 heaps, the values are sooner computed than a period is found.
    method("the nim-sequence and its period", Proved, 1, &sequence::Sequence { period_from: Some(4096) }),
    method("the nim-sequence", Computed, 1, &sequence::Sequence { period_from: None }),
    // A table also holds parts that play never reaches, so one that overruns its forecast has to take turns.
    method("a table", Computed, 1, &table::Table { cheap: CHEAP, overrun: 8, ahead: FILL_AHEAD, most_if_sparse: None })
        .sure(),
    // Many settings cost more in all than one law for every setting.
    method("fixed fields", Computed, 2, &fixed_fields::WithFixedFields { most_tables: MOST_GAMES }).amortised(),
    // The theorem holds of few games, but then it is soon shown.
    method("Nim heaps", Proved, 1, &nim_heaps::AsNimHeaps),
    method("a known quotient", Proved, 1, &by_quotient::ByKnownQuotient),
    // A law is not worth more than half of the work that it would save.
    method("a law", Proved, 2, &by_law::ByLaw { fault_steps: ROUNDS[3].steps }),
    // Most quotients that are finite take a few hundredths of a second, but an infinite one must not hold up a search.
    method("a quotient", Proved, 8, &by_quotient(false, SECOND / 12)),
    method("a large quotient", Proved, 128, &by_quotient(false, u64::MAX)).amortised(),
    method("a quotient and its period", Proved, 2, &by_quotient(true, u64::MAX)),
    // Genera.
    method("the genus of Nim heaps", Proved, 1, &genus::GenusOfNimHeaps),
    method("a search for the genus", Computed, 2, &genus::GenusBySearch),
    // Positions, by search.
    method(
        "a search",
        Computed,
        8,
        &search::Search { is_beside_a_table: false, stops_at_a_win: false, stalls_at: u64::MAX },
    )
    .giving_way(),
    // The form of the rules can hide how much play reaches, so a search that has cost more than a table gives way.
    method(
        "a sparse table",
        Computed,
        32,
        &table::Table { cheap: 0, overrun: 8, ahead: FILL_AHEAD, most_if_sparse: Some(SECOND / 2) },
    ),
    // Where the rules look dense, only play that dies out lets a search win, and that mostly shows early.
    method(
        "a search beside a table",
        Computed,
        128,
        &search::Search { is_beside_a_table: true, stops_at_a_win: false, stalls_at: SECOND },
    )
    .giving_way()
    .at_most(15 * SECOND),
    // It comes before the searches for a winning move, which may pass a loop by.
    method("a look for a loop", Computed, 128, &near_faults::NearFaults).giving_way().at_most(SECOND / 2),
    // It gives no value and sees fewer faults, so it has to be far quicker to be preferred.
    method(
        "a search for a winning move",
        Computed,
        128,
        &search::Search { is_beside_a_table: false, stops_at_a_win: true, stalls_at: u64::MAX },
    ),
    method(
        "a search for a winning move beside a table",
        Computed,
        256,
        &search::Search { is_beside_a_table: true, stops_at_a_win: true, stalls_at: SECOND / 4 },
    )
    .at_most(2 * SECOND),
    // Winners without values. Like a first winning move they have to be far quicker, and a cheap table goes first.
    method("a table of winners", Computed, SIEVE_WEIGHT, &compiled(Way::Table, true, CHEAP)),
    method("a compiled search for a winning move", Computed, 16, &compiled(Way::Search, true, CHEAP)),
    // Two sides. A sum is far sooner decided by its parts; a lone part is mostly won by a search that leaves out moves.
    method("a law of canonical forms", Proved, 2, &by_form_law(Proved, ROUNDS[0].steps)),
    method("canonical forms", Computed, 1, &canonical_forms::CanonicalForms { first: LOOK / 8 }),
    method("a conjecture on canonical forms", Conjectured, 1, &by_form_law(Conjectured, SECOND / 4)),
    method("a sum of canonical forms", Computed, 1, &sum_of_forms(Proved, true, 0)),
    method("a canonical form", Computed, 4, &sum_of_forms(Proved, false, CHEAP / 4)).amortised(),
    // They wait for the proved laws of winners, which a lone part is likely to have.
    method("a sum of conjectured forms", Conjectured, 1, &sum_of_forms(Conjectured, true, SECOND / 2)),
    method("a conjectured form", Conjectured, 1, &sum_of_forms(Conjectured, false, 4 * SECOND)),
    // Whole positions. A millisecond by the interpreter answers small questions, and finds the nearest loops.
    method("an interpreted search", Computed, 1, &interpreted::Interpreted { look: LOOK }),
    method("a compiled table", Computed, 1, &compiled(Way::Table, false, 2 * LOOK)),
    method("a compiled search", Computed, 1, &compiled(Way::Search, false, 2 * LOOK)),
    // It wins only where play reaches a small share of the table, and then for many questions too.
    method("a compiled search beside a table", Computed, 64, &compiled(Way::SearchBesideATable, false, 2 * LOOK))
        .amortised(),
    method("the definition", Computed, 1, &by_definition::ByDefinition),
    // A sure answer is worth a table of half a minute, or a search of four seconds.
    method("a conjecture", Conjectured, 1, &by_law::ByConjecture { after: 30 * SECOND, after_when_dense: 3 * SECOND }),
    // Most of these laws are found in a first round, which is soon worth trying where no search has a hope.
    method("a general law", Proved, 2, &general(Proved, SECOND / 8, 2 * SECOND)),
    method("a general conjecture", Conjectured, 1, &general(Conjectured, 4 * SECOND, 30 * SECOND)),
    // Laws.
    method("the law of values", Proved, 1, &outcomes_from_values::OutcomesFromValues),
    // A search waits for laws, so it must not wait for a quotient that is infinite.
    method("the outcomes by a quotient", Proved, 1, &quotient::OutcomesFromQuotient).at_most(SECOND / 8),
    // Where induction has a hope, a quotient that has not been asked for gets only half a second.
    method(
        "adding heaps",
        Proved,
        1,
        &quotient::QuotientSearch { most_heaps: QUOTIENT_HEAPS, heaps_without_a_period: 64, last_short_round: 4 },
    ),
    // A short period is stored, since it says more than a formula; but not for each of many settings.
    method("the interval theorem", Proved, 1, &interval::Interval { longest_stored: 1 << 22 }),
    method("independent fields", Proved, 1, &independent_fields::IndependentFields),
    // Every theorem reads values past the largest amount that a move takes.
    method(
        "the periodicity theorems",
        Proved,
        8,
        &periodicity::Periodicity { longest_move: 1 << 26, last_round_beside_a_formula: 5 },
    ),
    method(
        "induction",
        Proved,
        1,
        &induction::Induction {
            // The laws of independent fields are far smaller than one of the whole.
            after_factors: SECOND / 2,
            // A heap game needs the induction only for a saltus that no theorem covers, and those show early.
            last_round_for_heaps: 2,
            last_round: 3,
            last_scale: ROUNDS[5].scale,
        },
    ),
    // Most games have no idle guard.
    method("dropping idle guards", Proved, 1, &idle_guards::IdleGuards { after: ROUNDS[1].steps }),
    // One turn on a law of two fields can take seconds, so the rounds whose tables may pass the constant come first.
    method(
        "a constant as a field",
        Proved,
        1,
        &constant_as_field::ConstantAsField { after: SECOND / 2, proof_steps: SECOND / 2 },
    )
    .at_most(SECOND / 2),
    // The search for formulas can take seconds, so it waits until it holds up no quick proof or search.
    method(
        "formulas",
        Proved,
        1,
        &formulas::Formulas { after: 4 * SECOND, rounds_in_a_new_base: [ROUNDS[2], ROUNDS[3], ROUNDS[4]] },
    ),
    method("readable forms", Proved, 1, &readable_forms::ReadableForms { steps: ROUNDS[3].steps }),
    method("the values under normal play", Proved, 1, &nim_heaps::NimHeapsTheorem { steps: ROUNDS[3].steps })
        .at_most(SECOND / 4),
    // Claims.
    method("laws", Proved, 1, &claim_by_laws::ClaimByLaws { last_round: 6 }),
    // A guard that ends within 64 times the sizes checked so far is worth going on for.
    method("cases", Proved, 1, &claim_by_cases::ClaimByCases { last_round: 4, last_round_in_sight: 6, sight: 64 }),
];

/// A method, and how it is scheduled.
pub(crate) struct Entry {
    /// What `--verbose` calls it.
    pub name: &'static str,
    pub method: &'static dyn Method,
    /// The weakest status that it can give an answer.
    pub gives: Status,
    /// How many steps the other methods get for each of its own, where their weight is 1.
    pub weight: u64,
    /// It gives up before it has spent more than this on a goal.
    pub most: u64,
    /// What it has spent on earlier goals counts against it.
    pub is_amortised: bool,
    /// The same, but only for the goals that a search for a winning move has settled.
    pub gives_way_to_first_wins: bool,
    /// Its forecast can be relied on, so no other turn may run far past the point at which it is due.
    pub is_sure: bool,
}

const fn method(name: &'static str, gives: Status, weight: u64, method: &'static dyn Method) -> Entry {
    Entry {
        name,
        method,
        gives,
        weight,
        most: u64::MAX,
        is_amortised: false,
        gives_way_to_first_wins: false,
        is_sure: false,
    }
}

impl Entry {
    const fn at_most(self, most: u64) -> Entry {
        Entry { most, ..self }
    }

    const fn amortised(self) -> Entry {
        Entry { is_amortised: true, ..self }
    }

    const fn giving_way(self) -> Entry {
        Entry { gives_way_to_first_wins: true, ..self }
    }

    const fn sure(self) -> Entry {
        Entry { is_sure: true, ..self }
    }
}
