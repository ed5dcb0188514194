import pytest

from truenib.index.language.intervals import Calendar, locate
from truenib.index.language.scenario import Scenario
from truenib.index.language.statement import read_statements


def described(statement):
    flags = [name for name in ("adjusted", "loss", "against_plan") if getattr(statement, name)]
    flags[:0] = [scenario.name.lower() for scenario in statement.scenario if scenario is not Scenario.ACTUAL]
    year = next((one.last // 12 for one in locate(statement.datings[0].periods, Calendar()) if one.has_year), None)
    measure = statement.measure.name if statement.measure else "?"
    parts = [*flags, *sorted(statement.qualifiers), measure, statement.role.name.lower(), year]
    return " ".join(map(str, filter(None, parts)))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "In 2023, sales rose 5% to $21 million, from $20 million.",
            ["revenue change 2023", "revenue level 2023", "revenue base 2022"],
        ),
        ("Cloud revenue was $5 million.", ["cloud revenue level"]),
        ("Revenue from Japan was $5 million.", ["japan revenue level"]),
        ("We spent $5 million on R&D in 2021.", ["research and development level 2021"]),
        ("Net income was $9 million, or $0.45 per share.", ["net income level", "earnings per share level"]),
        ("We expect 2024 adjusted EPS of $3.03 to $3.11.", ["forecast adjusted earnings per share level 2024"] * 2),
        ("Revenue and net income were $9 million and $1 million, respectively.", ["revenue level", "net income level"]),
        ("Profit in 2023 and 2022 was $2 million and $1 million.", ["net income level 2023", "net income level 2022"]),
        ("The net loss was $4 million.", ["loss net income level"]),
        ("Sales were $9 million against a budget of $8 million.", ["revenue level", "budget revenue level"]),
        ("Sales were $9 million, $1 million ahead of plan.", ["revenue level", "against_plan revenue change"]),
        ("We had an $8 million target for sales.", ["target revenue level"]),
        ("The show was seen by 28,500 visitors.", ["? level"]),
        ("Revenue was hurt by a fine of $3 million.", ["? level"]),
        ("Growth in orders resulted in EPS of $1.50.", ["earnings per share level"]),
    ],
)
def test_says_what_each_figure_is_of(sentence, expected):
    assert list(map(described, read_statements(sentence))) == expected
