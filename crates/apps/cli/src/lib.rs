//! The `grundy` command. It reads arguments, calls the `grundy` library and prints.

mod arguments;
mod commands;
mod common;
mod plot_file;
mod progress;
mod session;
mod watchdog;

use std::ffi::OsString;

use clap::Parser;
use clap::error::ErrorKind;
use commands::Cli;
#[doc(hidden)]
pub use common::parse_size;
use grundy::Error;
use session::Session;
use watchdog::exit_code;

const BAD_INPUT: u8 = 2;

/// Runs the command with these arguments, the first of which is the program's name, and returns its exit code.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let mut arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    // What follows `--` is no option, and may be another program's.
    let options = arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len());
    arguments[..options].iter_mut().for_each(|argument| *argument = unlike_an_option(std::mem::take(argument)));
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(misuse) => return report_misuse(&misuse, arguments[..options].iter().any(|it| it == "--json")),
    };
    let session = Session::new(&cli.common, cli.command.answer_keys());
    let outcome = cli.command.run(&session).or_else(|error| match error {
        Error::Stopped(stop) => session.print_unknown(&stop),
        fault => Err(fault),
    });
    match outcome {
        Ok(status) => session.signal_exit_code().unwrap_or(exit_code(status)),
        Err(fault) => {
            session.print_error(&fault);
            BAD_INPUT
        }
    }
}

/// Puts a space before fields such as `-3,5`, which would otherwise pass for an option.
fn unlike_an_option(argument: OsString) -> OsString {
    match argument.to_str().and_then(|text| Some((text, text.strip_prefix('-')?.split_once(',')?.0))) {
        Some((text, first)) if first.starts_with(|digit: char| digit.is_ascii_digit()) => format!(" {text}").into(),
        _ => argument,
    }
}

/// Prints help, the version or a fault in the arguments.
fn report_misuse(misuse: &clap::Error, as_json: bool) -> u8 {
    // If the terminal is gone, there is nobody to tell.
    let _ = misuse.print();
    if matches!(misuse.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
        return 0;
    }
    if as_json {
        let text = misuse.to_string();
        let cause = text.trim_start_matches("error: ").split("\nUsage:").next().unwrap_or_default();
        let message =
            cause.split("\nFor more").next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        let _ = session::write_output(|out| writeln!(out, "{}", grundy::error_json(&Error::input(message))));
    }
    BAD_INPUT
}
