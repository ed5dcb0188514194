"""Sources about two fictional companies, for checking and completing figures."""

import json

from truenib.server.assistant.library import Library

RELEASE = """# Brindlewick Inc. Q3 2023 results

Brindlewick Inc. (NYSE: BWK) today reported results for the third quarter of 2023.

Third-quarter revenue rose 12% to $452.2 million. Kettle sales were $120.5 million.

Net income was $31.0 million, or $0.62 per diluted share. Adjusted EPS was $0.75.

For the full year, we expect adjusted EBITDA of $225 million to $230 million.

Brindlewick closed its factory in Leeds.

| (in thousands) | 2023 | 2022 |
|---|---|---|
| Warranty reserve | $10,267 | $9,431 |
"""
YEARS = {  # revenue, net income
    2021: (5_210_000_000, -140_000_000),
    2022: (6_385_000_000, 412_000_000),
    2023: (6_118_000_000, 377_000_000),
}


def company_facts():
    def row(year, value, filed):
        dates = {"start": f"{year}-01-01", "end": f"{year}-12-31", "filed": f"{filed}-02-20"}
        return {
            **dates,
            "val": value,
            "accn": f"0000000001-{filed % 100}-000001",
            "fy": filed - 1,
            "fp": "FY",
            "form": "10-K",
        }

    revenue = [row(2021, 5_100_000_000, 2022)] + [row(year, v[0], max(year + 1, 2023)) for year, v in YEARS.items()]
    income = [row(year, values[1], year + 1) for year, values in YEARS.items()]
    concepts = {"Revenues": revenue, "NetIncomeLoss": income}
    facts = {name: {"label": name, "units": {"USD": rows}} for name, rows in concepts.items()}
    return json.dumps({"cik": 1, "entityName": "Quillmoor Corp.", "facts": {"us-gaap": facts}})


def write_sources(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "release.md").write_text(RELEASE, "utf-8")
    (folder / "CIK0000000001.json").write_text(company_facts(), "utf-8")
    return folder


def stocked_library(home):
    library = Library(home / "index")
    assert not library.add([write_sources(home / "sources")]).failures
    return library
