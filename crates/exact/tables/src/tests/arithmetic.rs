//! Each operation on awkward numbers: in words, in intervals and in compiled code, against exact integers.

use grundy_core::{Budget, Int};
use grundy_rules::ir::ArithOp::{self, *};
use grundy_rules::{Interpreter, Part, arithmetic, words};

use super::{rules, tables_of};
use crate::program::WordInterval;

const OPERATIONS: [ArithOp; 14] = [Add, Sub, Mul, Div, Mod, Pow, BitAnd, BitOr, BitXor, Shl, Shr, Min, Max, Gcd];
const NUMBERS: [i64; 15] = [i64::MIN, i64::MIN + 1, -(1 << 32), -7, -2, -1, 0, 1, 2, 3, 62, 63, 64, 1 << 32, i64::MAX];

#[test]
fn words_are_exact_or_give_up() {
    for op in OPERATIONS {
        for (a, b) in NUMBERS.into_iter().flat_map(|a| NUMBERS.map(|b| (a, b))) {
            if let Some(word) = words::arithmetic(op, a, b) {
                assert_eq!(Some(word.into()), arithmetic(op, &a.into(), &b.into()), "{a} {op:?} {b}");
            }
        }
    }
}

#[test]
fn intervals_hold_every_result() {
    let mut random = fastrand::Rng::with_seed(2);
    // A number, at times beyond a word, and an interval around it.
    let mut sample = || {
        let mut three = [(); 3].map(|()| i128::from(NUMBERS[random.usize(..15)]) * [1, 1, 1, 5][random.usize(..4)]);
        three.sort_unstable();
        (Int::from(three[1]), WordInterval::new(three[0], three[2]))
    };
    for op in OPERATIONS.into_iter().cycle().take(30_000) {
        let ((a, a_range), (b, b_range)) = (sample(), sample());
        let (range, is_total) = a_range.arith(op, b_range);
        match arithmetic(op, &a, &b) {
            Some(result) => {
                let clamped = i128::try_from(result.clamp((-i128::MAX).into(), i128::MAX.into())).unwrap();
                assert!((range.low..=range.high).contains(&clamped), "{a} {op:?} {b} in {a_range:?} and {b_range:?}");
            }
            None => assert!(!is_total || matches!(op, Pow | Shl) && b > 1000.into(), "{a} {op:?} {b}"),
        }
    }
}

/// Rules whose one move leads to `out(r)`, which has value r, show the result of an expression modulo 61.
#[test]
fn compiled_operations_are_exact() {
    let binary = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "=="].map(|op| format!("x {op} y"));
    let unary =
        ["-", "abs", "isqrt", "popcount", "bit_length", "lowbit", "trailing_zeros"].map(|op| format!("{op}(x)"));
    let others =
        ["min(x, y)", "max(x, y)", "x / 7", "x % -7", "x / 4", "x & 7", "x ** 3", "sum([x, y, x])"].map(String::from);
    let budget = Budget::unlimited();
    for expression in binary.iter().chain(&unary).chain(&others) {
        let rules = rules(&format!(
            "param xs = {NUMBERS:?}
             p(i, j) -> out(({expression}) % 61) let x = xs[i] let y = xs[j]
             out(n) -> out(m) for m in 0..<n"
        ));
        let (mut tables, mut interpreter) = (tables_of(&rules).compiling_after(0), Interpreter::new(&rules, &budget));
        tables.fill(1, &[60], &mut |_| unreachable!(), &budget).unwrap();
        for part in (0..15).flat_map(|i| (0..15).map(move |j| Part::of_ints(0, [i, j]))) {
            let mut result = 0;
            let listed = interpreter.moves(&part, |found| {
                result = u64::try_from(&found.result.terms[0].0.ints().unwrap()[0]).unwrap();
                Ok(())
            });
            let counted = tables.moves_to(&part, result, 0, &mut |_| unreachable!(), &budget);
            assert_eq!(counted.map(|moves| moves.count), listed.map(|()| 1), "{expression} at {part:?}");
        }
    }
}
