"""`Reward`, called as trainers call it."""

import copy
import pickle

import numpy
import pytest
from puzzle_batch import Reward
from support import CORNER, OTHER, PUZZLE, SOLUTION, SWAPPED, TWO_WAYS, digits, said, spaced, tagged

PROMPT = f"Solve this:\n{spaced(PUZZLE)}\nAnswer in tags."


def test_trl_gives_text_or_chats_and_all_that_it_has():
    reward = pickle.loads(pickle.dumps(Reward("sudoku")))
    replies = [tagged(SOLUTION), tagged(OTHER), f"<think>{tagged(SOLUTION)}</think>", SOLUTION]
    others = {"completion_ids": [[1]] * 4, "trainer_state": None, "log_metric": print, "label": 3}
    assert reward(prompts=[PROMPT] * 4, completions=replies, **others) == [1.0, 0.0, 0.0, 0.0]
    prompt = [said("system", f"For example, {TWO_WAYS}"), said("user", [{"type": "text", "text": PROMPT}])]
    chats = [[said("assistant", reply)] for reply in replies]
    assert copy.deepcopy(reward)(prompts=[prompt] * 4, completions=chats) == [1.0, 0.0, 0.0, 0.0]
    assert Reward("sudoku", extract="last", puzzle_column="prompt")([PROMPT] * 4, replies) == [1.0, 0.0, 0.0, 1.0]
    assert (reward.__name__, Reward("sudoku", partial=True).__name__) == ("sudoku_reward", "sudoku_partial_reward")


def test_verl_gives_the_puzzle_as_it_was_stored():
    for truth in PUZZLE, numpy.array(digits(PUZZLE)):
        call = {"data_source": "sudoku", "ground_truth": truth, "extra_info": {}, "reward_router_address": None}
        assert [Reward("sudoku").compute_score(solution_str=tagged(it), **call) for it in (SOLUTION, OTHER)] == [
            1.0,
            0.0,
        ]


def test_partial_credit_is_lost_with_any_clue():
    blanks = PUZZLE.count(".")
    answers = {
        SOLUTION: 1.0,
        SOLUTION[:3] + "1" + SOLUTION[4:]: (blanks - 1) / blanks,
        SOLUTION[:3] + "..." + SOLUTION[6:]: (blanks - 3) / blanks,
        "1" + SOLUTION[1:]: 0.0,
        "." + SOLUTION[1:]: 0.0,
        # The first mistake is a blank, and a later one changes a clue.
        SOLUTION[:3] + "..." + "1" + SOLUTION[7:]: 0.0,
        "no idea": 0.0,
    }
    reward = Reward("sudoku", partial=True, puzzle_column="grid")
    assert reward(["Go"] * 7, [tagged(it) for it in answers], grid=[PUZZLE] * 7) == list(answers.values())
    assert reward.score(SOLUTION, tagged(SOLUTION)) == 1.0


def test_a_data_sets_solutions_are_references():
    call = {"prompts": [TWO_WAYS] * 2, "completions": [tagged(SOLUTION), tagged(SWAPPED)]}
    assert Reward("sudoku")(**call, solution=[SOLUTION] * 2, answer=["none"] * 2) == [1.0, 0.0]
    assert Reward("sudoku", reference_column="key")(**call, key=[SWAPPED] * 2, solution=[SOLUTION] * 2) == [0.0, 1.0]
    assert Reward("sudoku", allow="differs")(**call, solution=[SOLUTION] * 2) == [1.0, 1.0]


def test_the_other_puzzles():
    reward = Reward("sokoban", actions="words", blocked="skip")
    assert [reward.score(f"Play:\n{CORNER}", tagged(it)) for it in ("up down right right", "down")] == [1.0, 0.0]
    given = "Finish:\n_ Q _ _\n_ _ _ _\n_ _ _ _\n_ _ _ _"
    assert [Reward("queens").score(given, tagged(it)) for it in ("2 4 1 3", "3 1 4 2")] == [1.0, 0.0]


@pytest.mark.parametrize(("puzzle", "good"), [("sudoku", PUZZLE), ("sokoban", CORNER), ("queens", 4)])
def test_a_puzzle_that_cannot_be_read_is_no_zero(puzzle, good):
    for bad in "no puzzle here", None, object():
        with pytest.raises(ValueError, match=r"prompts\[1\] holds no puzzle"):
            Reward(puzzle)([good, bad], ["", object()])
        with pytest.raises(ValueError, match="holds no puzzle"):
            Reward(puzzle).score(bad, tagged("R"))
