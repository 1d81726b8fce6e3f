//! The numbers by which the planner chooses among plans.

/// When a loop is planned, and what a plan may spend. A step is about ten nanoseconds.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    /// A loop that takes no more steps than this is simply run, until it has been met many times.
    pub short_steps: u64,
    /// Past this many steps, a conjectured answer is more use than a run.
    pub hopeless_steps: u64,
    /// What the plans may spend on any loop that the interpreter would have to run.
    pub least_steps: u64,
    /// What each plan may spend before the others have had a try.
    pub brief_steps: u64,
    /// Where words or a table would run a loop, the plans may spend one step for this many of that run.
    pub share_of_a_quick_run: u64,
    /// The shortest range that is run by columns.
    pub shortest_column: u64,
    /// After this many meetings, a loop is worth automata that answer sooner but take longer to build.
    pub often: u64,
    /// The steps of the first attempt at an automaton. Each further one has four times as many.
    pub first_automaton_steps: u64,
    /// The most steps of one attempt.
    pub last_automaton_steps: u64,
    /// After this many compilations, the constants of a loop are taken to differ at every meeting.
    pub few_variants: usize,
    /// The most items that a walk along periods may visit.
    pub most_visits: u64,
    /// The same once it runs through a long loop in full.
    pub most_plain_visits: u64,
    /// The largest part whose moves such a walk seeks in a table before any plan.
    pub most_tabulated: u32,
    /// The winning moves of a misère sum of up to this many parts are counted by a law, and not by a theorem.
    pub few_misere_parts: usize,
}
