"""Guesses at a reply's next tokens. None of it needs a model."""

from ludolog.backends.llama.drafts import Drafter

LINE = list(range(100, 140))


def test_a_long_match_gives_a_long_draft_within_the_limit():
    drafter = Drafter([*LINE, 1, *LINE[:20]])
    assert drafter.draft(1, 100)[:15] == tuple(LINE[20:35])
    assert drafter.draft(1, 12) == tuple(LINE[20:32])
    assert drafter.draft(1, 0) == ()


def test_nothing_is_guessed_from_no_match_or_from_one_that_went_many_ways():
    assert Drafter([1, 2, 3]).draft(1, 100) == ()
    assert Drafter([7, 1, 7, 2, 7, 3, 7, 4, 7]).draft(1, 100) == ()


def test_a_doubtful_guess_is_made_only_where_the_pass_is_long_anyway():
    drafter = Drafter([7, 1, 9, 7, 1, 8, 7, 2, 6, 7])
    assert drafter.draft(1, 100) == ()
    assert drafter.draft(10, 100)[0] == 1


def test_an_expected_passage_is_guessed_until_it_has_been_written():
    first, second = [5, *LINE[:16]], [5, *LINE[:15], 200]
    drafter = Drafter([1, 2, 5], [first, second])
    assert drafter.draft(1, 100)[:15] == tuple(LINE[:15])
    for token in [*first[1:], 9, *second[:-1]]:
        drafter.add(token)
    assert drafter.draft(10, 100)[0] == 200
