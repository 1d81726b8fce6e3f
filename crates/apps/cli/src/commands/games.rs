//! `grundy games`.

use grundy::{Error, Result, Status, builtin_games, catalog};
use serde_json::{Value, json};

use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print this game's rules and their source
    name: Option<String>,
}

struct Entry {
    name: &'static str,
    summary: &'static str,
    rules: Option<&'static str>,
    usage: Option<&'static str>,
}

impl Entry {
    fn json(&self) -> Value {
        json!({"name": self.name, "summary": self.summary, "rules": self.rules, "usage": self.usage})
    }

    fn text(&self) -> String {
        let usage = || format!("{}\ngrundy solve {} {}", self.summary, self.name, self.usage.unwrap_or_default());
        self.rules.map_or_else(usage, |rules| rules.trim_end().to_owned())
    }
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let with_rules = catalog().iter().map(|it| Entry {
            name: it.name,
            summary: it.summary(),
            rules: Some(it.rules),
            usage: None,
        });
        let builtin = builtin_games().iter().map(|it| Entry {
            name: it.name,
            summary: it.summary,
            rules: None,
            usage: Some(it.usage),
        });
        let all: Vec<Entry> = with_rules.chain(builtin).collect();
        let status = Status::Computed;
        let Some(name) = &self.name else {
            let json = || json!({"status": status.as_str(), "games": all.iter().map(Entry::json).collect::<Value>()});
            return session.print_either(json, || listing(&all)).map(|()| status);
        };
        let entry = all.iter().find(|entry| entry.name == name).ok_or_else(|| {
            let error = Error::input(format!("unknown game `{name}`")).hint("`grundy games` lists them");
            error.suggest(name, all.iter().map(|entry| entry.name))
        })?;
        let json = || {
            let mut object = entry.json();
            object["status"] = status.as_str().into();
            object
        };
        session.print_either(json, || entry.text()).map(|()| status)
    }
}

fn listing(all: &[Entry]) -> String {
    let width = all.iter().map(|entry| entry.name.len()).max().unwrap_or(0);
    let section = |has_rules: bool| {
        let entries = all.iter().filter(|entry| entry.rules.is_some() == has_rules);
        entries.map(|entry| format!("\n  {:width$}  {}", entry.name, entry.summary)).collect::<String>()
    };
    format!("Games with rules:{}\n\nBuilt-in games, for `solve` and `play`:{}", section(true), section(false))
}
