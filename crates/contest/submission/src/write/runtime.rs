//! The library functions and solvers that a program takes as it needs them.
//!
//! Each language has a file of snippets. A line `## names` starts one, and gives the names that it declares; `after`
//! before them says that it uses the program's own types and functions, and a first name `flag:name` that it is the
//! variant for that flag. A line that starts with `@flag ` or `@!flag ` is kept only if the flag is set, or is not.

use grundy_export::Language;

struct Snippet {
    is_after: bool,
    flag: Option<&'static str>,
    names: Vec<&'static str>,
    text: &'static str,
}

pub struct Runtime {
    language: Language,
    snippets: Vec<Snippet>,
}

/// Each word of some code with the text before and after it. Comments and quoted text are left out.
fn words(code: &str, language: Language) -> Vec<(&str, &str, &str)> {
    let (mut all, mut at) = (Vec::new(), 0);
    while let Some(first) = code[at..].chars().next() {
        let rest = &code[at..];
        let length = match first {
            _ if rest.starts_with(language.comment_mark()) => rest.find('\n').unwrap_or(rest.len()),
            // No literal in a program has a bare quote in it.
            '"' => rest[1..].find('"').map_or(1, |inside| inside + 2),
            _ => rest.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(rest.len()),
        };
        all.extend(first.is_ascii_alphabetic().then(|| (&code[..at], &rest[..length], &rest[length..])));
        at += length.max(first.len_utf8());
    }
    all
}

impl Runtime {
    pub fn of(language: Language) -> Runtime {
        let file = match language {
            Language::Cpp => include_str!("runtime/cpp.txt"),
            Language::Python => include_str!("runtime/python.txt"),
            _ => include_str!("runtime/rust.txt"),
        };
        let snippet = |text: &'static str| {
            let (heading, text) = text.split_once('\n').expect("a snippet has a heading");
            let own = heading.strip_prefix("after ");
            let (flag, names) =
                own.unwrap_or(heading).split_once(':').map_or((None, own.unwrap_or(heading)), |it| (Some(it.0), it.1));
            Snippet { is_after: own.is_some(), flag, names: names.split(' ').collect(), text }
        };
        Runtime { language, snippets: file.split("## ").skip(1).map(snippet).collect() }
    }

    /// The names that it declares, and those of the language's own functions that a later name could hide from it.
    pub fn reserved(&self) -> impl Iterator<Item = String> {
        let exposed = self.snippets.iter().filter(|snippet| snippet.is_after || self.language != Language::Cpp);
        let called = exposed.flat_map(|snippet| words(snippet.text, self.language));
        let called = called.filter(|(before, _, after)| !before.ends_with(['.', ':']) && after.starts_with(['(', '<']));
        self.snippets.iter().flat_map(|it| it.names.clone()).chain(called.map(|(_, word, _)| word)).map(str::to_owned)
    }

    /// What some code needs before it, and what it needs after its own types and functions.
    pub fn needed_by(&self, code: &str, flags: &[&str]) -> [Vec<String>; 2] {
        let (mut texts, mut pending) = (vec![None; self.snippets.len()], vec![code.to_owned()]);
        while let Some(code) = pending.pop() {
            for (_, word, _) in words(&code, self.language)
                .into_iter()
                .filter(|(before, ..)| !before.ends_with('.') || before.ends_with(".."))
            {
                let declares =
                    |it: &Snippet| it.names.contains(&word) && it.flag.is_none_or(|flag| flags.contains(&flag));
                if let Some(index) = self.snippets.iter().position(declares).filter(|&index| texts[index].is_none()) {
                    let text = with_flags(self.snippets[index].text, flags);
                    pending.push(text.clone());
                    texts[index] = Some(text);
                }
            }
        }
        [false, true].map(|is_after| {
            self.snippets
                .iter()
                .zip(&texts)
                .filter(|(it, _)| it.is_after == is_after)
                .filter_map(|(_, text)| text.clone())
                .collect()
        })
    }
}

fn with_flags(text: &str, flags: &[&str]) -> String {
    let kept = text.trim_end().lines().filter_map(|mut line| {
        while let Some((flag, rest)) = line.strip_prefix('@').and_then(|line| line.split_once(' ')) {
            (flags.contains(&flag.trim_start_matches('!')) != flag.starts_with('!')).then_some(())?;
            line = rest;
        }
        Some(format!("{line}\n"))
    });
    kept.collect()
}
