use super::cues::*;
use super::notes::names_script;
use crate::text::Extract;
use crate::text::check;
use crate::text::sokoban::legend::Legend;
use crate::text::sokoban::prose::{last_level, script};
use crate::text::sokoban::script::{Actions, read_script};
use crate::text::sokoban::sok_line::*;

#[test]
fn each_rule_accepts_and_refuses() {
    check(holds_board, "see #@$.#", "#1 + #2");
    check(holds_numeric_row, "2,1,3,4,2", "1,2,3,4,5");
    check(holds_spaced_row, "+ * @ X +", "+ - + - +");
    check(is_walled, "# #|#@x.#", "# see #1 and #2");
    check(|line| is_sure_row(line, Symbols::of(line)), "@$.", "+.-");
    check(is_numbering, "# 12.", "#12#");
    check(|line| may_be_row(line, Symbols::of(line)), ".$", "12.");
    check(|line| is_damaged_row(line, false), "#@x.#", "# hall #");
    check(may_be_a_word, "Dull", "ddrruull");
    check(is_damaged_script, "dududuxdRR", "3rd 2025 12");
    check(resembles_moves, "dRxx", "Solved");
    check(has_only_move_letters, "['d', 'R']", "3 long");
    check(names_script, "Solution 2 by Bob", "Solution by");
}

fn letters(text: &str, actions: Actions) -> Option<String> {
    let mut builder = Default::default();
    let script = read_script(text.as_bytes(), actions, 20, &mut builder).ok()?;
    Some(script.moves().into_iter().map(|step| char::from(step.letter())).collect())
}

#[test]
fn every_way_of_writing_gives_the_same_moves() {
    let ways = [("2(ur) d", Actions::Lurd), ("Up,right||UP right down", Actions::Words), ("140142", Actions::Gym)];
    assert_eq!(ways.map(|(text, actions)| letters(text, actions).unwrap()), ["ururd"; 3]);
    assert_eq!(letters("[0, 1, 2]", Actions::Urdl).unwrap(), "urd");
}

#[test]
fn a_script_with_a_fault_gives_none_of_its_moves() {
    for text in ["ux", "0u", "u2", "(u", "u)", "()", "(u2)", "21u", "[u]"] {
        assert_eq!(letters(text, Actions::Lurd), None, "{text}");
    }
}

#[test]
fn a_level_is_found_below_its_legend() {
    let prompt = b"# - a wall\n@ - you\n###\nLevel:\n  ####\n###@.#\n# $  #\n######\nGo.";
    assert_eq!(last_level(prompt, Legend::Xsb).unwrap(), b"  ####\n###@.#\n# $  #\n######");
    assert_eq!(last_level(b"Solve #####|#@$.#|#####.", Legend::Xsb).unwrap(), b"#####|#@$.#|#####");
}

#[test]
fn later_moves_hide_a_draft() {
    let last = |text: &str| script(text.as_bytes(), Some(Extract::Last), Actions::Lurd).ok();
    assert_eq!(last("RR\nNo:\n**LL**\nDone in 2 moves.").unwrap(), b"LL");
    assert_eq!(last("RR\nSo the answer is RR.").unwrap(), b"RR");
    assert_eq!(last("RR\n$\\boxed{LL}$").unwrap(), b"LL");
    for later in ["Final: LL", "No, it is L.", "LLLLxLLLL", "So RL solves it!", "Go R, L.", "1. Right\n2. Left", "→ ←"]
    {
        assert_eq!(last(&format!("RR\n{later}")), None, "{later}");
    }
}
