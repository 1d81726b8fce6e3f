//! The library's hints name the options of the command line. These are the same hints for the page's controls.

use grundy::Error;

/// Each phrase and what replaces it. A phrase comes before any that is a part of it.
const PHRASES: [(&str, &str); 18] = [
    ("choose with --header or --no-header", "set First line"),
    ("pass --header", "set First line to “a header”"),
    ("pass --no-header", "set First line to “data”"),
    ("or --no-header", "or to “data”"),
    ("leave out --header", "set First line to “data”"),
    ("pass --graph-format", "set Format to"),
    ("name the file's format with --graph-format", "set Format"),
    ("name the format with --graph-format", "set Format"),
    ("a format of --graph-format", "a format that Format lists"),
    ("give a file with --graph", "paste a graph"),
    ("--graph FILE", "a graph"),
    ("use `--mod M`", "type M in Modulo"),
    ("leave out --first", "leave out `first`"),
    ("such as --of", "in Of, such as"),
    ("`grundy analyze` says", "the Law panel says"),
    ("`--to python`", "Python"),
    ("`grundy eval` takes the same notation", "write it as values are shown, such as `{2|-1} + *2`"),
    ("leave out its other value", "clear its box"),
];

/// The same error, with a hint that can be followed on the page.
pub fn for_page(error: Error) -> Error {
    error.reworded(&PHRASES)
}
