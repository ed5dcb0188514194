import pytest

from truenib.server.assistant.figure_guard import unsourced_figure_start


def kept(case):
    before, suggestion = case.split("‸")
    return suggestion[: unsourced_figure_start(before, suggestion)]


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("Revenue was‸ $3.5 billion", " "),
        ("Acme Inc. revenue was $3 billion. Tarn Inc. revenue was‸ $3 billion", " "),
        ("Revenue was Rs 4‸ crores", ""),
        ("Revenue was‸ about US$3.5 billion", " about "),
        ("Revenue was‸ up $", " up "),
        ("The loss was‸ large ($12 million)", " large "),
        ("Margins moved‸ by -3%", " by "),
        ("Revenue was $3‸.5 billion", ""),
        ("Revenue was $3.5‸ billion", ""),
        ("Revenue was $3.5 b‸illion", ""),
        ("Revenue rose 5‸% in all", ""),
        ("Revenue rose five‸ percent", ""),
        ("Revenue rose one‸ percent", ""),
        ("We hired twen‸ty people", ""),
        ("We hired twenty‸-five people", ""),
        ("We hired‸ a dozen people", " a "),
        ("Sales‸ nearly doubled", " nearly "),
        ("Sales fell‸ by half", " by "),
        ("Sales fell‸ by a third.", " by a "),
        ("Sales grew‸ tenfold", " "),
        ("It opened‸ in 1998", " in "),
        ("It opened‸ in FY23", " in "),
        ("It opened‸ in May", " in "),
        ("It is due‸ on March 3", " on "),
        ("It is due on March‸ 3", ""),
        ("It is due‸ on Friday", " on "),
        ("We meet‸ at 3:30 pm", " at "),
        ("We meet at 3‸ pm", ""),
        ("Call‸ me at (713) 555-0100", " me at "),
        ("Call me at 713-‸555-0100", ""),
        ("Revenue was $5 million. Profit was‸ $5 million", " "),
        ("Cloud revenue was $5 million. Revenue was‸ $5 million", " "),
        ("In 2022 revenue was $5 million. In 2023 revenue was‸ $5 million", " "),
        ("Revenue was $5 million. Revenue was‸ $5 billion", " "),
        ("We were founded in 1998. The plant opened‸ in 1998", " in "),
    ],
)
def test_stops_before_a_figure(case, expected):
    assert kept(case) == expected


@pytest.mark.parametrize(
    "case",
    [
        "Results‸ for Q3 were good",
        "See our‸ Annual Report on Form 10-K",
        "The effects‸ of COVID-19 and the B2B market",
        "She is‸ one of our first hires",
        "Prices‸ may rise in the second half of the third quarter",
        "Thanks. ‸May I call you",
        "Please‸ double-check on behalf of a third party",
        "Revenue was $3.5 billion‸, which pleased us",
        "The loss was large ($12 million‸) and grew",
        "It is due in Dec‸ember",
        "Revenue was $5 million. As noted, sales of‸ $5 million",
        "In fiscal 2023 we grew. Costs fell‸ in fiscal 2023",
        "As of December 31, 2023, we had cash. At December 31,‸ 2023",
    ],
)
def test_lets_names_idioms_and_repeats_through(case):
    assert kept(case) == case.split("‸")[1]


def test_a_code_does_not_take_the_place_of_a_figure():
    assert unsourced_figure_start("We see revenue of $1.6 billion to", " Q5 revenue") == 1
    assert unsourced_figure_start("We see revenue of $1.6 billion in Q", "4 alone") is None
