import pytest

from truenib.server.assistant.censor import Censor
from truenib.server.assistant.spelling import respelled


@pytest.mark.parametrize(
    ("around", "suggestion", "shown"),
    [
        ("We look‸ forward to it.", " forward to", ""),
        ("We‸ forward to it.", " look forward to", " look"),
        ("Thank you for your‸.", " reply.", " reply"),
        ("Thank you for your‸ and more", " reply,", " reply,"),
        ("I met our new investor. Do you want to meet ‸", "him today", ""),
        ("I met our new investor. Do you want to meet h‸", "er today", ""),
        ("I met our new investor, and‸", " I think she is", " I think"),
        ("She is our new investor. Do you want to meet ‸", "her today", "her today"),
        ("She is our new investor. Do you want to meet ‸", "him today", ""),
        ("Mr Chairman called. Please ring‸", " him back", " him back"),
        ("It is‸", " here and there", " here and there"),
        ("This is a load of‸", " total bullshit", " total"),
        ("What the fu‸", "ck", ""),
        ("Our plant in Scun‸", "thorpe will assess the class", "thorpe will assess the class"),
        ("It was very‸", " very good", ""),
        ("We grow and we‸", " grow and we grow", ""),
        ("We thank you.‸", " We thank you", ""),
        ("Sales rose‸", " by 5% last year", " by"),
    ],
)
def test_what_is_left_of_a_suggestion(around, suggestion, shown):
    assert Censor(*around.split("‸"))(suggestion) == shown


@pytest.mark.parametrize(
    ("before", "suggestion", "shown"),
    [
        ("Our neighbours chose the", " color of the center", " colour of the centre"),
        ("Our neighbors chose the", " colour", " color"),
        ("They travelled to organ", "ize it", "ise it"),
        ("The colour is their favor", "ite", ""),
        ("Nothing tells which", " color", " color"),
        ("The Labour Party and the World Health Organization", " favor", " favor"),
        ("The colour of the", " Lincoln Center and its size", " Lincoln Center and its size"),
    ],
)
def test_suggestions_keep_to_the_drafts_spelling(before, suggestion, shown):
    assert respelled(before, suggestion) == shown
