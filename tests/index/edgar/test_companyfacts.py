"""Fernhollow is fictional."""

import json

import pytest

from truenib.index.readers import read_bytes

FY22, FY23 = ("2021-10-01", "2022-09-30"), ("2022-10-01", "2023-09-30")


def filed(period, value, year=2023, form="10-K", part="FY", on=None):
    start, end = period
    on = on or f"{year}-11-15"
    row = {"end": end, "val": value, "accn": f"0000000042-{on[2:4]}-00{on[5:7]}{on[8:]}", "fy": year, "fp": part}
    return row | {"form": form, "filed": on} | ({"start": start} if start else {})


def read(unit="USD", taxonomy="us-gaap", **concepts):
    facts = {taxonomy: {name: {"label": None, "units": {unit: rows}} for name, rows in concepts.items()}}
    content = {"cik": "0000000042", "entityName": "FERNHOLLOW INC. /DE/", "facts": facts}
    return read_bytes("facts.json", json.dumps(content).encode())


def sentences(**options):
    return [passage.text.removeprefix("Fernhollow Inc.'s ") for passage in read(**options).passages]


def test_a_value_is_a_sentence_cited_to_its_filing():
    document = read(Revenues=[filed(FY23, 383_285_000_000)])
    (passage,) = document.passages
    assert document.company == "Fernhollow Inc."
    assert (
        passage.text == "Fernhollow Inc.'s revenue in fiscal 2023 (year ended September 30, 2023) was $383,285 million."
    )
    assert (passage.title, passage.date) == ("Fernhollow Inc. Form 10-K", "2023-11-15")
    assert passage.uri == "https://www.sec.gov/Archives/edgar/data/42/000000004223001115/0000000042-23-001115-index.htm"
    (reading,) = passage.readings
    assert (reading.label, reading.column, reading.value, reading.step) == ("revenue", "fiscal 2023", 383_285e6, 1e6)


def test_periods_come_from_dates_and_a_restatement_wins():
    rows = [filed(FY22, 91_000_000, 2022), filed(FY22, 88_000_000), filed(FY23, 95_000_000)]
    restated = read(Revenues=[*rows, filed(FY22, 1, form="DEF 14A", on="2024-01-05")]).passages[1]
    assert restated.text.endswith("in fiscal 2022 (year ended September 30, 2022) was $88 million, as restated.")
    assert restated.readings[0].restated_from == 91e6


def test_a_later_rounded_copy_is_no_restatement():
    assert sentences(Revenues=[filed(FY22, 91_234_000, 2022), filed(FY22, 91_200_000), filed(FY23, 5)])[1].endswith(
        "was $91.234 million."
    )


def test_quarters_year_to_date_and_the_derived_fourth_quarter():
    third = {"form": "10-Q", "part": "Q3", "on": "2023-08-01"}
    rows = [
        filed(("2023-04-01", "2023-06-30"), 25, **third),
        filed((FY23[0], "2023-06-30"), 70, **third),
        filed(FY23, 99),
    ]
    assert sentences(Revenues=rows) == [
        "revenue in fiscal 2023 (year ended September 30, 2023) was $99.",
        "revenue in Q4 fiscal 2023 (three months ended September 30, 2023) was $29, "
        "derived from the year-to-date totals.",
        "revenue in the first nine months of fiscal 2023 (nine months ended June 30, 2023) was $70.",
        "revenue in Q3 fiscal 2023 (three months ended June 30, 2023) was $25.",
    ]
    assert not any("derived" in text for text in sentences(unit="USD/shares", EarningsPerShareDiluted=rows))
    restated = [*rows, filed(FY23, 91, form="10-K/A", on="2024-02-01")]
    assert not any("derived" in text for text in sentences(Revenues=restated))


@pytest.mark.parametrize(
    ("period", "year"),
    [(("2023-01-30", "2024-01-28"), 2023), (("2023-02-01", "2024-01-31"), 2024), (("2019-12-29", "2021-01-02"), 2020)],
)
def test_the_year_is_named_as_the_company_names_it(period, year):
    assert f"in fiscal {year} " in sentences(Revenues=[filed(period, 5, year, on="2024-03-20")])[0]


def test_one_measure_under_changing_tags():
    document = read(SalesRevenueNet=[filed(FY22, 91, 2022)], Revenues=[filed(FY22, 91), filed(FY23, 95)])
    assert [(r.label, r.column) for passage in document.passages for r in passage.readings] == [
        ("revenue", "fiscal 2023"),
        ("revenue", "fiscal 2022"),
    ]


def test_an_ifrs_filer_with_a_loss_and_a_balance():
    loss, assets = filed(FY23, -4_360_058, form="20-F"), filed((None, FY23[1]), 12_000_000, form="20-F")
    assert sentences(unit="EUR", taxonomy="ifrs-full", ProfitLoss=[loss], Assets=[assets]) == [
        "net loss in fiscal 2023 (year ended September 30, 2023) was €4,360,058.",
        "total assets at the end of fiscal 2023 (September 30, 2023) were €12 million.",
    ]


def test_rates_and_amounts_per_share():
    assert sentences(unit="pure", EffectiveIncomeTaxRateContinuingOperations=[filed(FY23, 0.147)])[0].endswith(
        " 14.7%."
    )
    assert sentences(unit="USD/shares", EarningsPerShareDiluted=[filed(FY23, 6.1)])[0].endswith(" were $6.10.")
