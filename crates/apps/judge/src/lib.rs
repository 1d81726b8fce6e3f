//! Contest problems in their own input and output formats. Each is a reader and a printer over the library.
//!
//! ```
//! let mut output = Vec::new();
//! grundy_judge::run("gra", &mut "7 2\n1 3\n".as_bytes(), &mut output, &grundy_core::Budget::unlimited())?;
//! assert_eq!(output, b"2\n");
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod catalog;
mod gra;
mod interval;
mod process;
mod stones;
mod tree;
mod tree_tac_toe;
mod tree_tokens;

use std::io::{Read, Write};

use grundy_core::{Budget, Error, Result};
use grundy_input::{Reader, Writer};
pub use process::run_solution;

/// A contest problem that [`run`] solves.
#[derive(Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The name that selects it.
    pub name: &'static str,
    /// Where it comes from and what it asks, in one line.
    pub summary: &'static str,
    /// Its input, in one line.
    pub format: &'static str,
    solver: Solver,
}

#[derive(Debug)]
enum Solver {
    /// The catalog's problem file of the same name. The numbers of a case are at least this, and below 2^64.
    File {
        least: u64,
    },
    Own(fn(&mut Reader<'_>, &mut Writer<'_>, &Budget) -> Result<()>),
}

/// Every problem, by name.
pub static PROBLEMS: &[Problem] = &[
    Problem {
        name: "chocolate",
        summary: "Luogu P9387: count the winning bites from up to 10^18 bars of chocolate",
        format: "`T`, then T cases `N M`",
        solver: Solver::File { least: 0 },
    },
    Problem {
        name: "gra",
        summary: "POI 2004: count the winning jumps of pawns on a long board",
        format: "`m n`, then the n occupied squares in increasing order",
        solver: Solver::Own(gra::solve),
    },
    Problem {
        name: "interval",
        summary: "AtCoder ABC278 G: beat the judge at removing runs of cards, interactively",
        format: "`N L R`, then the judge's moves `x y`, and `0 0` or `-1 -1` to end the game",
        solver: Solver::Own(interval::solve),
    },
    Problem {
        name: "legendre",
        summary: "Codeforces 603C: who wins when a pile can lose one item or split into k halves",
        format: "`n k`, then the n piles",
        solver: Solver::File { least: 0 },
    },
    Problem {
        name: "paper",
        summary: "CodeChef SHGAME: count the cells of a sheet whose marking wins the cutting game",
        format: "`T`, then T cases `N M`",
        solver: Solver::File { least: 1 },
    },
    Problem {
        name: "stones",
        summary: "ICPC 2020 Nanjing J: count winning Nim moves on ranges of piles that keep rising",
        format: "`n q`, the n piles, then q operations `1 l r x` or `2 l r x`",
        solver: Solver::Own(stones::solve),
    },
    Problem {
        name: "tree-tac-toe",
        summary: "Codeforces 1110G: who wins three in a row on a tree",
        format: "`T`, then for each case `n`, n - 1 edges `u v`, and n letters `W` or `N`",
        solver: Solver::Own(tree_tac_toe::solve),
    },
    Problem {
        name: "tree-tokens",
        summary: "CTT 2021: count the safe roots of a tree while tokens are added",
        format: "a subtask number, `n m`, n - 1 edges `u v`, n token counts, then m rounds `x y`",
        solver: Solver::Own(tree_tokens::solve),
    },
];

/// Reads one input of a problem and writes its answer. Both streams are buffered here.
///
/// Bad input, including data left over, is an error with its line. Nothing is written then, except by the interactive
/// `interval`, which writes as it goes and never waits for the end of its input.
pub fn run(problem: &str, input: &mut dyn Read, output: &mut dyn Write, budget: &Budget) -> Result<()> {
    let Some(problem) = PROBLEMS.iter().find(|known| known.name == problem) else {
        let names: Vec<_> = PROBLEMS.iter().map(|known| known.name).collect();
        let error = Error::input(format!("there is no problem `{problem}`"));
        return Err(error.hint(format!("the problems are {}", names.join(", "))).suggest(problem, names));
    };
    let mut writer = Writer::new(output);
    match problem.solver {
        Solver::File { least } => writer.text(&catalog::solve(problem.name, least, input, budget)?),
        Solver::Own(solve) => {
            let mut reader = Reader::new(input, problem.format, budget);
            solve(&mut reader, &mut writer, budget)?;
            reader.finish()?;
        }
    }
    writer.flush()
}
