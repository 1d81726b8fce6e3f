//! The options of every command.

use std::time::Duration;

use clap::Args;
use grundy::Result;

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// Print one JSON object and nothing else on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Stop after this long with the status `unknown`
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// Use at most this much memory, such as 200M or 4G
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<usize>,
    /// Use this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Say on standard error which methods are chosen
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok().filter(|seconds| *seconds >= 0.0);
    let seconds = seconds.ok_or("write a number of seconds, such as 30 or 0.5")?;
    // Longer than anyone will wait, and short enough for any clock.
    Ok(Duration::from_secs_f64(seconds.min(1e10)))
}

/// The bytes in a size such as `200M`. The Python package reads sizes with it too.
pub fn parse_size(text: &str) -> Result<usize, String> {
    let lower = text.to_ascii_lowercase();
    let amount = lower.strip_suffix("ib").or(lower.strip_suffix('b')).unwrap_or(&lower);
    let unit = amount.chars().last().and_then(|letter| "kmgt".find(letter));
    let number = amount[..amount.len() - usize::from(unit.is_some())].trim().parse::<f64>().ok();
    let bytes = number.map(|number| number * 1024f64.powi(unit.map_or(0, |index| index as i32 + 1)));
    let bytes =
        bytes.filter(|bytes| *bytes >= f64::from(1 << 20)).ok_or("write a size of at least 1M, such as 200M or 4G")?;
    Ok(bytes as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_binary_units() {
        assert_eq!(
            ["200M", "1.5GiB", "2048kb", "1048576"].map(parse_size),
            [200 << 20, 3 << 29, 2 << 20, 1 << 20].map(Ok)
        );
        assert!(["200", "", "M", "-1G", "nanG", "1é"].map(parse_size).iter().all(Result::is_err));
    }
}
