//! The small functions that exported formulas call. `INT` stands for the type of their numbers.

use grundy_kernel::Function;

use super::syntax::{Language, Width};

/// A function that a language lacks, or has with another meaning.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    FloorMod,
    FloorDiv,
    Min,
    Max,
    Gcd,
    Power,
    ShiftRight,
    Of(Function),
}

impl Helper {
    pub fn name(self) -> &'static str {
        match self {
            Helper::FloorMod => "floor_mod",
            Helper::FloorDiv => "floor_div",
            Helper::Min => "lesser",
            Helper::Max => "greater_of",
            Helper::Gcd => "common_divisor",
            Helper::Power => "raised",
            Helper::ShiftRight => "shifted_right",
            Helper::Of(Function::Abs) => "absolute",
            Helper::Of(Function::Isqrt) => "isqrt",
            Helper::Of(Function::Popcount) => "popcount",
            Helper::Of(Function::BitLength) => "bit_length",
            Helper::Of(Function::Lowbit) => "lowest_bit",
            Helper::Of(Function::TrailingZeros) => "trailing_zeros",
            Helper::Of(Function::FactorCount) => "factor_count",
            Helper::Of(Function::DistinctFactorCount) => "distinct_factor_count",
            Helper::Of(Function::DivisorCount) => "divisor_count",
            Helper::Of(Function::ExponentXor) => "exponent_xor",
            Helper::Of(Function::LeastFactor) => "least_factor",
            Helper::Of(Function::GreatestFactor) => "greatest_factor",
            Helper::Of(Function::PrimeCount) => "prime_count",
        }
    }

    /// Whether it takes time that grows like a power of its argument.
    pub fn is_slow(self) -> bool {
        matches!(self, Helper::Of(function) if function >= Function::FactorCount)
    }

    pub fn source(self, language: Language, width: Width) -> String {
        let fields: &[&str] = if matches!(self, Helper::Of(_)) { &["x"] } else { &["x", "y"] };
        let (name, each) = (self.name(), |form: &str| {
            fields.iter().map(|field| form.replace('_', field)).collect::<Vec<_>>().join(", ")
        });
        let [cpp, python, rust] = self.bodies();
        let indented = |body: String| body.lines().map(|line| format!("    {line}\n")).collect::<String>();
        let source = match language {
            Language::Cpp => format!("static INT {name}({}) {{\n{}}}\n", each("INT _"), indented(cpp)),
            Language::Python => format!("def {name}({}):\n{}", each("_"), indented(python)),
            Language::Rust => format!("fn {name}({}) -> INT {{\n{}}}\n", each("_: INT"), indented(rust)),
        };
        source.replace("INT", language.integer(width))
    }

    /// The body in C++, Python and Rust.
    fn bodies(self) -> [String; 3] {
        match self {
            Helper::FloorMod => [
                "INT rest = x % y;\nreturn rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;",
                "return x % y",
                "let rest = x % y;\nif rest != 0 && (rest < 0) != (y < 0) { rest + y } else { rest }",
            ],
            Helper::FloorDiv => [
                "return x / y - (x % y != 0 && (x < 0) != (y < 0));",
                "return x // y",
                "x / y - (x % y != 0 && (x < 0) != (y < 0)) as INT",
            ],
            Helper::Min => ["return x < y ? x : y;", "return min(x, y)", "x.min(y)"],
            Helper::Max => ["return x < y ? y : x;", "return max(x, y)", "x.max(y)"],
            Helper::Gcd => [
                "return y != 0 ? common_divisor(y, x % y) : x < 0 ? -x : x;",
                "while y:\n    x, y = y, x % y\nreturn abs(x)",
                "if y != 0 { common_divisor(y, x % y) } else { x.abs() }",
            ],
            Helper::Power => {
                ["INT result = 1;\nwhile (y-- > 0) result *= x;\nreturn result;", "return x ** y", "x.pow(y as u32)"]
            }
            Helper::ShiftRight => [
                "for (; y > 0 && x != x >> 1; y--) x >>= 1;\nreturn x;",
                "return x >> y",
                "x >> y.min(INT::BITS as INT - 1)",
            ],
            Helper::Of(function) => return function_bodies(function),
        }
        .map(str::to_owned)
    }
}

fn function_bodies(function: Function) -> [String; 3] {
    match function {
        Function::Abs => ["return x < 0 ? -x : x;", "return abs(x)", "x.abs()"],
        // Newton's method, written so that no sum passes x.
        Function::Isqrt => [
            "INT root = x;\nwhile (root > 1 && root > x / root) root = x / root + (root - x / root) / 2;\nreturn root;",
            "root = x\nwhile root * root > x:\n    root = (root + x // root) // 2\nreturn root",
            "let mut root = x;\nwhile root > 1 && root > x / root {\n    root = x / root + (root - x / root) / 2;\n}\nroot",
        ],
        Function::Popcount => [
            "INT count = 0;\nfor (; x != 0; x /= 2) count += x & 1;\nreturn count;",
            "return bin(x).count('1')",
            "x.abs().count_ones() as INT",
        ],
        Function::BitLength => [
            "INT count = 0;\nfor (; x != 0; x /= 2) count++;\nreturn count;",
            "return x.bit_length()",
            "(INT::BITS - x.abs().leading_zeros()) as INT",
        ],
        Function::Lowbit => ["return x & -x;", "return x & -x", "x & -x"],
        Function::TrailingZeros => [
            "INT count = 0;\nfor (; x != 0 && x % 2 == 0; x /= 2) count++;\nreturn count;",
            "return (x & -x).bit_length() - 1",
            "x.trailing_zeros() as INT",
        ],
        // A sieve that doubles as it is needed. An entry is 1 once it is struck out, until it becomes the count so far.
        Function::PrimeCount => [
            "static INT size = 0;\nstatic int* counts = nullptr;\nif (x < 2) return 0;\nif (x >= size) {\n    \
             delete[] counts;\n    size = x < 2 * size ? 2 * size : x + 1;\n    counts = new int[(long long)size]();\n    \
             for (INT n = 2; n < size; n++) {\n        bool is_prime = counts[n] == 0;\n        \
             for (INT m = 2 * n; is_prime && m < size; m += n) counts[m] = 1;\n        \
             counts[n] = counts[n - 1] + is_prime;\n    }\n}\nreturn counts[x];",
            "counts = vars(prime_count).setdefault(\"counts\", [0, 0])\nif x >= len(counts):\n    \
             counts[:] = [0] * max(x + 1, 2 * len(counts))\n    for n in range(2, len(counts)):\n        \
             is_prime = counts[n] == 0\n        if is_prime:\n            \
             counts[n::n] = [1] * ((len(counts) - 1) // n)\n        counts[n] = counts[n - 1] + is_prime\n\
             return counts[max(x, 0)]",
            "thread_local!(static COUNTS: std::cell::RefCell<Vec<u32>> = Default::default());\nCOUNTS.with(|counts| {\n    \
             let (mut counts, x) = (counts.borrow_mut(), x.max(0) as usize);\n    if x >= counts.len() {\n        \
             let size = (x + 1).max(2 * counts.len());\n        *counts = vec![0; size];\n        \
             for n in 2..size {\n            let is_prime = counts[n] == 0;\n            if is_prime {\n                \
             (n..size).step_by(n).for_each(|m| counts[m] = 1);\n            }\n            \
             counts[n] = counts[n - 1] + is_prime as u32;\n        }\n    }\n    counts[x] as INT\n})",
        ],
        Function::FactorCount => return over_factors("0", "result + power"),
        Function::DistinctFactorCount => return over_factors("0", "result + 1"),
        Function::DivisorCount => return over_factors("1", "result * (power + 1)"),
        Function::ExponentXor => return over_factors("0", "result ^ power"),
        Function::LeastFactor => [
            "for (INT d = 2; d <= x / d; d++)\n    if (x % d == 0) return d;\nreturn x;",
            "d = 2\nwhile d * d <= x and x % d:\n    d += 1\nreturn d if d * d <= x else x",
            "(2..).take_while(|&d| d <= x / d).find(|&d| x % d == 0).unwrap_or(x)",
        ],
        Function::GreatestFactor => return over_factors("0", "prime"),
    }
    .map(str::to_owned)
}

/// Trial division, in which each `prime` that divides `power` times turns the `result` into `update`.
fn over_factors(start: &str, update: &str) -> [String; 3] {
    [
        format!(
            "INT result = {start};\nfor (INT prime = 1; x > 1;) {{\n    prime = prime < x / prime ? prime + 1 : x;\n    \
             INT power = 0;\n    for (; x % prime == 0; x /= prime) power++;\n    if (power > 0) result = {update};\n}}\nreturn result;"
        ),
        format!(
            "result, prime = {start}, 1\nwhile x > 1:\n    prime, power = prime + 1 if prime * prime < x else x, 0\n    \
             while x % prime == 0:\n        x, power = x // prime, power + 1\n    if power > 0:\n        \
             result = {update}\nreturn result"
        ),
        format!(
            "let (mut x, mut result, mut prime) = (x, {start}, 1);\nwhile x > 1 {{\n    \
             prime = if prime < x / prime {{ prime + 1 }} else {{ x }};\n    let mut power = 0;\n    \
             while x % prime == 0 {{\n        x /= prime;\n        power += 1;\n    }}\n    if power > 0 {{\n        \
             result = {update};\n    }}\n}}\nresult"
        ),
    ]
}
