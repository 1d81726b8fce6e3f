//! Compiling many programs as one, which is far quicker, and running each.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

use grundy_export::Language;

use crate::{Trial, written};

/// `None` after a remark if the command is not installed.
fn output_of(command: &mut Command) -> Option<Output> {
    let output = command.output();
    if output.as_ref().is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound) {
        // Written past the test harness, which would hide the remark of a test that passes.
        std::io::stderr()
            .write_all(format!("skipped: {:?} is not installed\n", command.get_program()).as_bytes())
            .unwrap();
        return None;
    }
    Some(output.unwrap())
}

/// Makes `all` in the folder, which runs the program whose index it is given.
fn compile(programs: &[String], language: Language, folder: &Path) -> Option<()> {
    let each = |form: &dyn Fn(usize, &String) -> String| {
        programs.iter().enumerate().map(|(i, it)| form(i, it)).collect::<String>()
    };
    let (name, source, line) = if language == Language::Cpp {
        let own = each(&|i, it| {
            format!("#define solution solution{i}\n#define main() main{i}()\n{it}#undef solution\n#undef main\n")
        });
        let calls = each(&|i, _| format!("if (atoi(argv[1]) == {i}) main{i}();\n"));
        let source = format!("{}int main(int, char** argv) {{\n{calls}}}\n", own.replace("int main()", "void main()"));
        (
            "all.cpp",
            source,
            "g++ -std=c++17 -Wall -Wno-unused -Werror -fsanitize=undefined -fno-sanitize-recover -D_GLIBCXX_ASSERTIONS",
        )
    } else {
        let own = each(&|i, it| format!("mod program{i} {{\n{it}pub fn run() {{ main() }}\n}}\n"));
        let calls = each(&|i, _| format!("program{i}::run as fn(), "));
        let source =
            format!("{own}fn main() {{ [{calls}][std::env::args().nth(1).unwrap().parse::<usize>().unwrap()]() }}\n");
        ("all.rs", source, "rustc -D warnings")
    };
    std::fs::write(folder.join(name), source).unwrap();
    let mut words = line.split(' ');
    let built = output_of(Command::new(words.next()?).args(words).args([name, "-o", "all"]).current_dir(folder))?;
    assert!(built.status.success(), "{:.6000}", String::from_utf8_lossy(&built.stderr));
    Some(())
}

/// What each trial's program does on its input.
pub fn run_all(trials: &[Trial], language: Language) -> Vec<(String, Output)> {
    let write = |trial: &Trial| {
        written(&trial.problem, language)
            .unwrap_or_else(|it| panic!("{it}\n{}", trial.problem.own.source().text()))
            .text
    };
    let (programs, folder) = (Vec::from_iter(trials.iter().map(write)), tempfile::tempdir().unwrap());
    let [input, script, all] = ["input", "program.py", "all"].map(|name| folder.path().join(name));
    if language != Language::Python && compile(&programs, language, folder.path()).is_none() {
        return Vec::new();
    }
    let run = |(index, (program, trial)): (usize, (String, &Trial))| {
        std::fs::write(&input, &trial.input).and_then(|()| std::fs::write(&script, &program)).unwrap();
        let mut command = Command::new(if language == Language::Python { Path::new("python3") } else { &all });
        match language {
            Language::Python => command.args(["-I", "-S", "-W", "error"]).arg(&script),
            _ => command.arg(index.to_string()),
        };
        Some((program, output_of(command.stdin(File::open(&input).unwrap()))?))
    };
    programs.into_iter().zip(trials).enumerate().map_while(run).collect()
}

/// Compares line by line, and within a line word by word.
pub fn check_all(trials: &[Trial], language: Language) {
    let words = |text: &str| Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")));
    for ((program, run), Trial { problem, input, output }) in run_all(trials, language).into_iter().zip(trials) {
        let (got, wanted) = (words(&String::from_utf8_lossy(&run.stdout)), words(output));
        let (rules, fault) = (problem.own.source().text(), String::from_utf8_lossy(&run.stderr));
        let first = got.iter().zip(&wanted).enumerate().find(|(_, (got, wanted))| got != wanted);
        assert!(
            run.status.success() && got == wanted,
            "{program}\n{rules}\n{input}\n{fault}\nfirst difference: {first:?}"
        );
    }
}
