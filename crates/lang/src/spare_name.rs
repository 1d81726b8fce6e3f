//! Names for what grundy adds to rules and formulas.

/// How a name that is taken is varied.
#[derive(Clone, Copy, Debug)]
pub enum Suffix {
    /// `x2`, `x3` and so on.
    Number,
    /// `x_`, `x__` and so on.
    Underscores,
}

/// The name that is `wanted`, or else the first variation of it that is not taken.
///
/// ```
/// use grundy_rules::{Suffix, spare_name};
///
/// let is_taken = |name: &str| ["x", "x2"].contains(&name);
/// assert_eq!(spare_name("y", Suffix::Number, is_taken), "y");
/// assert_eq!(spare_name("x", Suffix::Number, is_taken), "x3");
/// assert_eq!(spare_name("x", Suffix::Underscores, is_taken), "x_");
/// ```
pub fn spare_name(wanted: &str, suffix: Suffix, is_taken: impl Fn(&str) -> bool) -> String {
    let varied = (1..).map(|count| match suffix {
        Suffix::Number => format!("{wanted}{}", count + 1),
        Suffix::Underscores => format!("{wanted}{}", "_".repeat(count)),
    });
    [wanted.to_owned()].into_iter().chain(varied).find(|name| !is_taken(name)).expect("the names do not end")
}
