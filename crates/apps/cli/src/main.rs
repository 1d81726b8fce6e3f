//! The `grundy` binary.

fn main() -> std::process::ExitCode {
    grundy_cli::run(std::env::args_os()).into()
}
