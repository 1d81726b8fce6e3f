//! Formulas about numbers as MONA's formulas about sets: a number is the set of the positions of its 1 bits.

use dashu_int::ops::{BitTest, UnsignedAbs};
use grundy_automata::{BitFunction, BitOp, Reduction, Tally};
use grundy_core::{Error, Int, Result};
use grundy_kernel::{Numeration, OutputAutomaton};
use grundy_logic::{Formula, Linear, Node, Var};
use rustc_hash::FxHashMap;

const ARITHMETIC: &str = "\
# X + Y = Z. C holds the carries.
pred plus(var2 X, Y, Z) = ex2 C: 0 notin C & all1 p:
    (p + 1 in C <=> ((p in X & p in Y) | (p in X & p in C) | (p in Y & p in C)))
    & (p in Z <=> ((p in X <=> p in Y) <=> p in C));

# X <= Y: any bit that only X has lies below one that only Y has.
pred atmost(var2 X, Y) = all1 p: (p in X & p notin Y) => ex1 q: q > p & q in Y & q notin X;
";

/// A MONA file, as it is being written.
pub(super) struct File {
    pub text: String,
    /// How each formula that has a predicate of its own is written.
    calls: FxHashMap<Formula, String>,
    counters: Vec<Reduction>,
}

impl File {
    pub fn new(heading: &str) -> File {
        File { text: format!("{heading}ws1s;\n\n{ARITHMETIC}"), calls: FxHashMap::default(), counters: Vec::new() }
    }

    /// Defines a predicate of `vars`, which include all that are free in the formula.
    pub fn define(&mut self, remark: &str, name: &str, vars: &[Var], formula: &Formula) -> Result<()> {
        let body = self.formula(formula)?;
        let declared = if vars.is_empty() { String::new() } else { format!("var2 {}", names(vars)) };
        self.text += &format!("\n{remark}pred {name}({declared}) =\n    {body};\n");
        // Only the free variables of a formula are sure to be in scope wherever it turns up again.
        if vars.len() == formula.free().len() {
            self.calls.insert(formula.clone(), format!("{name}({})", names(vars)));
        }
        Ok(())
    }

    fn formula(&mut self, formula: &Formula) -> Result<String> {
        /// A longer subformula gets a predicate, so that repeating it costs little.
        const LONGEST: usize = 300;
        if let Some(call) = self.calls.get(formula) {
            return Ok(call.clone());
        }
        let text = self.node(formula.node())?;
        if text.len() <= LONGEST {
            return Ok(text);
        }
        self.calls.insert(formula.clone(), text);
        self.define("", &format!("part{}", self.calls.len()), formula.free(), formula)?;
        self.formula(formula)
    }

    fn node(&mut self, node: &Node) -> Result<String> {
        let mut joined = |parts: &[Formula], sign: &str| {
            let parts = parts.iter().map(|part| self.formula(part)).collect::<Result<Vec<_>>>()?;
            Ok::<_, Error>(format!("({})", parts.join(sign)))
        };
        Ok(match node {
            Node::Truth(truth) => truth.to_string(),
            Node::Zero(sum) => compared(sum, |left, right| format!("{left} = {right}")),
            Node::AtMostZero(sum) => compared(sum, |left, right| format!("atmost({left}, {right})")),
            Node::Divisible(sum, modulus) => divisible(sum, *modulus),
            Node::Bits(op, [x, y, z]) => match op {
                BitOp::And => format!("V{z} = V{x} inter V{y}"),
                BitOp::Or => format!("V{z} = V{x} union V{y}"),
                BitOp::Xor => format!("V{z} = (V{x} \\ V{y}) union (V{y} \\ V{x})"),
                BitOp::AndNot => format!("V{z} = V{x} \\ V{y}"),
            },
            Node::Digits(function, [x, y]) => self.digits(*function, *x, *y)?,
            Node::Among(vars, tuples) => {
                let tuple = |tuple: &Vec<Int>| {
                    vars.iter()
                        .zip(tuple)
                        .map(|(var, value)| format!("V{var} = {}", set(value)))
                        .collect::<Vec<_>>()
                        .join(" & ")
                };
                format!("(({}))", tuples.iter().map(tuple).collect::<Vec<_>>().join(") | ("))
            }
            Node::Predicate(law, vars) => format!("{}({})", law.name(), names(vars)),
            Node::Not(inner) => format!("~({})", self.formula(inner)?),
            Node::All(parts) => joined(parts, " & ")?,
            Node::Any(parts) => joined(parts, " | ")?,
            Node::Exists(vars, body) => format!("(ex2 {}: {})", names(vars), self.formula(body)?),
        })
    }

    fn digits(&mut self, function: BitFunction, x: Var, y: Var) -> Result<String> {
        let holding = |set: &str, members: String| format!("(all1 p: p in {set} <=> ({members}))");
        let (tally, reduction) = match function {
            BitFunction::LowestBit => {
                return Ok(holding(&format!("V{y}"), format!("p in V{x} & all1 q: q in V{x} => q >= p")));
            }
            BitFunction::HighestBit => {
                return Ok(holding(&format!("V{y}"), format!("p in V{x} & all1 q: q in V{x} => q <= p")));
            }
            BitFunction::Count(tally, reduction) => (tally, reduction),
            _ => return Err(Error::out_of_reach("a function of bits has no form in MONA")),
        };
        let counted = match tally {
            Tally::Popcount => format!("p in V{x}"),
            Tally::TrailingZeros => format!("all1 q: q in V{x} => q > p"),
            Tally::BitLength => format!("ex1 q: q in V{x} & q >= p"),
        };
        Ok(format!("(ex2 M: {} & {}(M, V{y}))", holding("M", counted), self.counter(reduction)?))
    }

    /// The predicate that counts the members of a set.
    fn counter(&mut self, reduction: Reduction) -> Result<String> {
        let (name, states) = match reduction {
            Reduction::Modulo(modulus) => (format!("count_modulo_{modulus}"), modulus),
            Reduction::CappedAt(cap) => (format!("count_up_to_{cap}"), cap + 1),
        };
        if !self.counters.contains(&reduction) {
            let next = (0..states).flat_map(|count| [count, reduction.apply(u64::from(count) + 1) as u32]).collect();
            self.counters.push(reduction);
            self.automaton(
                "",
                &name,
                &OutputAutomaton::new(Numeration::Base(2), 1, false, next, (0..states).collect())?,
                true,
            );
        }
        Ok(name)
    }

    /// Defines a predicate of the fields and the value, or else of the fields at which the output is 0.
    ///
    /// It says that some sets hold, bit by bit, the state at each position of a run from above the top bit down to 0.
    pub fn automaton(&mut self, remark: &str, name: &str, automaton: &OutputAutomaton, has_value: bool) {
        let vars: Vec<Var> = (0..automaton.fields() as Var + Var::from(has_value)).collect();
        let tracks = &vars[..automaton.fields() + usize::from(automaton.reads_value())];
        let bits = (usize::BITS - (automaton.states() - 1).leading_zeros()).max(1);
        let sets: Vec<String> = (0..bits).map(|bit| format!("S{bit}")).collect();
        let track_sets: Vec<String> = tracks.iter().map(|track| format!("V{track}")).collect();
        let (mut steps, mut ends) = (String::new(), vec!["false".to_owned()]);
        for state in 0..automaton.states() {
            let step = |letter| {
                format!(
                    "({} => {})",
                    spelled("p", &track_sets, letter),
                    spelled("p", &sets, automaton.next(state, letter))
                )
            };
            let each = (0..automaton.letters()).map(step).collect::<Vec<_>>().join(" & ");
            steps += &format!("\n        & ({} => ({each}))", spelled("p + 1", &sets, state));
            let (is_last, output) = (spelled("0", &sets, state), automaton.output(state));
            match (automaton.reads_value(), has_value) {
                (false, true) => ends.push(format!("({is_last} & V{} = {})", automaton.fields(), set(&output.into()))),
                (accepts, _) => ends.extend(((output != 0) == accepts).then_some(is_last)),
            }
        }
        let above: String = track_sets.iter().map(|set| format!(" & (all1 p: p in {set} => p < top)")).collect();
        let declared = if vars.is_empty() { String::new() } else { format!("var2 {}", names(&vars)) };
        let (start, sets, ends) = (spelled("top", &sets, 0), sets.join(", "), ends.join("\n        | "));
        self.text += &format!(
            "\n{remark}pred {name}({declared}) = ex1 top: ex2 {sets}: {start}{above}\n    \
             & (all1 p: p < top => (true{steps}))\n    & ({ends});\n"
        );
    }
}

/// That the sets spell the bits of `number` at a position.
fn spelled(position: &str, sets: &[String], number: usize) -> String {
    let bit = |(bit, set): (usize, &String)| {
        format!("{position} {} {set}", if number >> bit & 1 == 1 { "in" } else { "notin" })
    };
    let bits: Vec<String> = sets.iter().enumerate().map(bit).collect();
    if bits.is_empty() { "true".to_owned() } else { format!("({})", bits.join(" & ")) }
}

pub(super) fn names(vars: &[Var]) -> String {
    vars.iter().map(|var| format!("V{var}")).collect::<Vec<_>>().join(", ")
}

fn one_bits(number: &Int) -> Vec<usize> {
    let size = number.unsigned_abs();
    (0..size.bit_len()).filter(|&bit| size.bit(bit)).collect()
}

/// The size of a number, as a set.
fn set(number: &Int) -> String {
    let bits: Vec<String> = one_bits(number).iter().map(usize::to_string).collect();
    if bits.is_empty() { "empty".to_owned() } else { format!("{{{}}}", bits.join(", ")) }
}

/// Sets that add up to the size of `weight` times the set. Adding 1 to each member of a set doubles its number.
fn multiples(set: &str, weight: &Int) -> Vec<String> {
    one_bits(weight).into_iter().map(|bit| if bit == 0 { set.to_owned() } else { format!("{set} + {bit}") }).collect()
}

/// The addends of the positive terms, and those of the negative ones.
fn sides(sum: &Linear) -> [Vec<String>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    for (var, weight) in sum.terms() {
        sides[usize::from(*weight < Int::ZERO)].extend(multiples(&format!("V{var}"), weight));
    }
    sides[usize::from(*sum.constant() < Int::ZERO)].extend((!sum.constant().is_zero()).then(|| set(sum.constant())));
    sides
}

fn compared(sum: &Linear, relation: impl Fn(&str, &str) -> String) -> String {
    let [left, right] = sides(sum);
    totals(&left, &right, relation)
}

fn divisible(sum: &Linear, modulus: u64) -> String {
    let multiple_on = |side: usize| {
        let mut sides = sides(sum);
        sides[side].extend(multiples("Q", &modulus.into()));
        format!("(ex2 Q: {})", totals(&sides[0], &sides[1], |left, right| format!("{left} = {right}")))
    };
    format!("({} | {})", multiple_on(0), multiple_on(1))
}

/// The relation between the totals of two lists of sets.
fn totals(left: &[String], right: &[String], relation: impl Fn(&str, &str) -> String) -> String {
    let mut additions = Vec::new();
    let [left, right] = [left, right].map(|addends| {
        let add = |total: String, addend: String| {
            let next = format!("T{}", additions.len());
            additions.push(format!("ex2 {next}: plus({total}, {addend}, {next})"));
            next
        };
        addends.iter().cloned().reduce(add).unwrap_or("empty".to_owned())
    });
    additions.iter().rfold(relation(&left, &right), |inner, addition| format!("({addition} & {inner})"))
}
