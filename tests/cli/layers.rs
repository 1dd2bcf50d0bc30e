//! The source keeps the shape that docs/architecture.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::ROOT;

const LAYERS: [&str; 11] =
    ["sync", "simd", "puzzles", "text", "api", "source", "layouts", "sinks", "run", "cli", "python"];

/// Each module's path, and its text without its tests.
fn modules(folder: &Path, parent: &[String], found: &mut BTreeMap<Vec<String>, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let module: Vec<String> = parent.iter().cloned().chain((name != "mod").then_some(name)).collect();
        if path.is_dir() {
            modules(&path, &module, found);
        } else if path.extension().unwrap() == "rs" && LAYERS.contains(&module[0].as_str()) {
            let text = std::fs::read_to_string(&path).unwrap();
            found.insert(module, text.split("#[cfg(test)]\nmod tests").next().unwrap().to_owned());
        }
    }
}

/// For each file, the files that its `use` lines name.
fn imports() -> BTreeMap<Vec<String>, BTreeSet<Vec<String>>> {
    let mut all = BTreeMap::new();
    modules(&Path::new(ROOT).join("src"), &[], &mut all);
    let resolve = |module: &[String], path: &str| {
        let mut target = module.to_vec();
        for word in path.split("::").map(str::trim) {
            match word {
                "crate" => target.clear(),
                "super" => _ = target.pop(),
                _ => target.push(word.to_owned()),
            }
        }
        (1..=target.len()).rev().map(|len| target[..len].to_vec()).find(|it| all.contains_key(it))
    };
    let of_module = |(module, text): (&Vec<String>, &String)| {
        let statements = text.split("use ").skip(1).filter_map(|rest| Some(rest.split_once(';')?.0));
        let paths = statements.flat_map(|statement| {
            let (start, list) = statement.split_once('{').unwrap_or(("", statement));
            list.split(',').map(move |item| format!("{start}{}", item.trim_end_matches('}')))
        });
        let targets = paths.filter_map(|path| resolve(module, &path)).filter(|target| target != module);
        (module.clone(), targets.collect())
    };
    all.iter().map(of_module).collect()
}

#[test]
fn each_folder_uses_only_those_below_it() {
    let rank = |module: &[String]| LAYERS.iter().position(|layer| *layer == module[0]);
    let imports = imports();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 300);
    for (module, targets) in &imports {
        assert!(targets.iter().all(|target| rank(target) <= rank(module)), "{module:?} uses {targets:?}");
    }
}

#[test]
fn no_files_import_each_other() {
    let mut left = imports();
    while let Some(leaf) = left.iter().find(|(_, targets)| targets.iter().all(|it| !left.contains_key(it))) {
        left.remove(&leaf.0.clone());
    }
    while let Some(root) = left.keys().find(|module| left.values().all(|targets| !targets.contains(*module))) {
        left.remove(&root.clone());
    }
    assert!(left.is_empty(), "these are in a cycle: {:?}", left.keys());
}
