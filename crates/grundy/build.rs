//! Lists `games/*.game` for the catalog, so that adding a game touches no Rust.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=games");
    let mut names = Vec::new();
    for entry in fs::read_dir("games")? {
        let file_name = entry?.file_name();
        names.extend(file_name.to_string_lossy().strip_suffix(".game").map(str::to_owned));
    }
    names.sort();
    let mut list = String::from("&[\n");
    for name in names {
        let path = format!("/games/{name}.game");
        writeln!(
            list,
            "CatalogGame {{ name: {name:?}, rules: include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?})) }},"
        )?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("catalog.rs"), list + "]")?)
}
