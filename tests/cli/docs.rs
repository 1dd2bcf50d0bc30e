//! The examples in the README and in docs/ are run, and must print what they show.

use crate::support::*;

/// In a `console` block, the lines under a `$` line are its standard output, or its start if they end in `...`.
#[test]
fn every_console_example_is_true() {
    let pages = std::fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for page in pages.chain([format!("{ROOT}/README.md").into()]) {
        let (text, dir) = (std::fs::read_to_string(&page).unwrap(), Dir::with_samples());
        let blocks = text.split("```console").skip(1).map(|block| block.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let run = dir.shell(command);
            let is_true =
                shown.strip_suffix("...").map_or(run.out.trim_end() == shown, |start| run.out.starts_with(start));
            assert!(is_true && run.code != 2, "{}: {command} printed\n{}{}", page.display(), run.out, run.err);
            examples += 1;
        }
    }
    assert!(examples >= 10);
}

#[test]
fn every_command_documents_itself() {
    let manual = batch("man", "").exits(0).out;
    for command in ["sudoku", "nqueens", "sokoban", "play", "merge", "completions", "man"] {
        let help = batch(&format!("{command} --help"), "").exits(0).out;
        assert!(help.contains("Examples:") && help.lines().last().unwrap().starts_with("  batch "), "{help}");
        assert!(manual.contains(&format!(".SH \"BATCH {}\"", command.to_uppercase())));
    }
    assert!(batch("completions zsh", "").exits(0).out.contains("--by-first-row"));
    assert!(batch("--simd scalar --version", "").exits(0).out.contains("simd: scalar"));
}
