import pytest

from support.documents import passages, readings, texts
from truenib.index.document import SourceError
from truenib.index.readers.tables.units import Units, units_in
from truenib.index.readers.tables.values import Value, value_of


def values(table):
    return [(label, value, unit) for label, _, value, unit in readings("a.md", table)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$ 1,452.4", Value(1452.4, 1, "$")),
        ("$( 71.6 )", Value(-71.6, 1, "$")),
        ("(5.1)%", Value(-5.1, 1, percent=True)),
        ("−3", Value(-3, 0)),
        ("250-", Value(-250, 0)),
        ("1'234 CHF", Value(1234, 0, "CHF")),
        ("£4.2m", Value(4.2, 1, "£", scale=1e6)),
        ("1.30 (1)", Value(1.3, 2)),
        ("12,34,567", Value(1234567, 0)),
        ("1\u202f234,5", Value(1234.5, 1)),
        ("4,2 Mio €", Value(4.2, 1, "€", scale=1e6)),
        ("Rs 4.2 Cr", Value(4.2, 1, "Rs", scale=1e7)),
        ("1,200 Cr", None),
        ("3M", None),
        ("00123", None),
        ("2023-12-31", None),
        ("3 - 4", None),
    ],
)
def test_reads_a_cell(text, value):
    assert value_of(text) == value


@pytest.mark.parametrize(
    ("note", "units"),
    [
        ("(in millions)", Units(1e6)),
        ("US$’000", Units(1e3, "USD")),
        ("2019 €m", Units(1e6, "EUR")),
        ("(in thousands of Canadian dollars)", Units(1e3, "CAD")),
        ("revenue_usd_millions", Units(1e6, "USD")),
        ("(In thousands, except share and per share data)", Units(1e3, "", 1.0, True)),
        ("(In millions, except per share data)", Units(1e6, "", None, True)),
        ("Income - USD ($) shares in Thousands, $ in Millions", Units(1e6, "USD", 1e3)),
        ("(income in millions and shares in thousands)", Units(1e6, "", 1e3)),
        ("(dollars and shares in millions)", Units(1e6, "USD")),
        ("Loans over $5 million", Units()),
        ("Dollar General in Europe", Units()),
    ],
)
def test_reads_a_note(note, units):
    assert units_in(note) == units


def test_a_row_stands_alone():
    (passage,) = passages(
        "a.md",
        """## Segment results

| | Year ended June 30, | |
|---|---|---|
| (in thousands) | 2023 | 2022 |
| Operating income: | | |
| Harbour | $1,200.5 | $(35.0) |
""",
    )
    assert passage.line == 7
    assert passage.text == (
        "Segment results — Operating income, Harbour: "
        "$1,200.5 thousand (Year ended June 30, 2023); -$35.0 thousand (Year ended June 30, 2022)"
    )
    assert [(r.value, r.step, r.unit) for r in passage.readings] == [(1_200_500, 100, "USD"), (-35_000, 100, "USD")]


def test_shares_prices_rates_and_counts_escape_the_scale():
    assert values("""(Dollars in millions, except per share data; shares in thousands)

| | 2023 |
|-|-|
| Net income | $ 120 |
| Net income used for diluted EPS | 118 |
| Repurchase of common shares | (40) |
| Common stock, $0.01 par value per share | 2 |
| Gross margin | 41.5% |
| Number of stores | 14 |
| Earnings per share: | |
| Diluted | 1.25 |
| Weighted average shares outstanding: | |
| Diluted | 96,000 |
""") == [
        ("Net income", 120e6, "USD"),
        ("Net income used for diluted EPS", 118e6, "USD"),
        ("Repurchase of common shares", -40e6, "USD"),
        ("Common stock, $0.01 par value per share", 2e6, "USD"),
        ("Gross margin", 41.5, "%"),
        ("Number of stores", 14, ""),
        ("Earnings per share, Diluted", 1.25, "USD"),
        ("Weighted average shares outstanding, Diluted", 96e6, "shares"),
    ]


def test_a_table_that_lost_its_empty_cells():
    found = readings(
        "a.md",
        """| Three Months Ended | Six Months Ended |
| June 30, | June 30, |
| (in thousands) | 2023 | 2022 | Change | 2023 | 2022 | Change |
| Net loss | $ | (10 | ) | $ | (8 | ) | 25 | % | $ | (30 | ) | $ | (20 | ) | 50 | % |
| Margin | 1.0 | % | 2.0 | % | 3.0 | % | 4.0 | % |
| Other | 7 | 7 | 7 |
""",
    )
    assert [(column, value) for _, column, value, _ in found] == [
        ("Three Months Ended June 30, 2023", -10e3),
        ("Three Months Ended June 30, 2022", -8e3),
        ("Three Months Ended June 30, Change", 25),
        ("Six Months Ended June 30, 2023", -30e3),
        ("Six Months Ended June 30, 2022", -20e3),
        ("Six Months Ended June 30, Change", 50),
        ("Three Months Ended June 30, 2023", 1),
        ("Three Months Ended June 30, 2022", 2),
        ("Six Months Ended June 30, 2023", 3),
        ("Six Months Ended June 30, 2022", 4),
    ]  # nothing says which columns the three sevens stand in


def test_a_table_of_fixed_width_text():
    assert readings(
        "a.txt",
        """              (In thousands, except per share data)

                              Quarter Ended           Year Ended
                            ------------------    ------------------
                              2023      2022        2023      2022
Sales ....................  $ 1,200   $ 1,100     $ 4,200   $ 3,750
Selling, general and
  administrative .........        -       280           -         -
Loss per share ...........                          (0.90)
""",
    )[3:] == [
        ("Sales", "Year Ended 2022", 3_750_000, "USD"),
        ("Selling, general and administrative", "Quarter Ended 2022", 280_000, "USD"),
        ("Loss per share", "Year Ended 2023", -0.9, "USD"),
    ]


def test_a_section_ends_at_its_total_or_at_a_result():
    table = (
        "| 2023 |\n| Sales: |\n| Tea | 5 |\n| Total | 5 |\n| Grants | 1 |\n| Costs: |\n| Rent | 2 |\n| Net income | 4 |"
    )
    assert [label for label, *_ in values(table)] == [
        "Sales, Tea",
        "Sales, Total",
        "Grants",
        "Costs, Rent",
        "Net income",
    ]


def test_a_percent_sign_on_the_first_row_holds_for_the_column():
    assert values("| | 2023 |\n|-|-|\n| Sales | 100.0% |\n| Costs | 61.5 |")[1] == ("Costs", 61.5, "%")


def test_stacked_tables_keep_their_own_headings():
    table = (
        "| (in millions) | 2023 | 2022 |\n| Sales | $5 | $4 |\n| June 30, 2021 | June 30, 2020 |\n| Debt | $3 | $2 |"
    )
    assert readings("a.md", table)[2:] == [("Debt", "June 30, 2021", 3e6, "USD"), ("Debt", "June 30, 2020", 2e6, "USD")]


def test_the_introduction_gives_subject_period_and_scale():
    source = """The following table shows our debt as of March 31, 2024 (in millions):

| | Fixed | Floating |
|-|-|-|
| Bonds | $5 | $4 |"""
    assert texts("a.md", source)[1] == (
        "Debt — Bonds: $5 million (Fixed, as of March 31, 2024); $4 million (Floating, as of March 31, 2024)"
    )


def test_an_unstated_scale_comes_from_the_same_figures_elsewhere():
    source = "Cash was $78.8 million, up from $59.3 million.\n\nSee below.\n\n| 2023 | 2022 |\n| Cash | $78.8 | $59.3 |"
    assert values(source) == [("Cash", 78.8e6, "USD"), ("Cash", 59.3e6, "USD")]


def test_a_second_table_shares_the_introduction_of_the_first():
    source = "Debt was as follows (in millions):\n\n| 2023 |\n| Bonds | $5 |\n\n| 2022 |\n| Bonds | $4 |"
    assert values(source) == [("Bonds", 5e6, "USD"), ("Bonds", 4e6, "USD")]


def test_a_note_on_a_section_beats_the_tables():
    table = "| (dollars in millions) | 2023 |\n| Sales | $5 |\n| Shares used (000s): |\n| Basic | 443 |"
    assert values(table)[1] == ("Shares used, Basic", 443e3, "shares")


def test_an_unstated_scale_comes_from_rounded_figures_in_the_text():
    source = "Sales were $272.0 million and $452.6 million.\n\nSee.\n\n| 2023 | 2022 |\n| Sales | $272,033 | 452,551 |"
    assert values(source) == [("Sales", 272_033e3, "USD"), ("Sales", 452_551e3, "USD")]


def test_billions_of_shares_do_not_put_the_scale_in_doubt():
    source = "(In millions, shares in thousands)\n\n| 2023 |\n| Sales | $394,328 |\n| Diluted shares | 16,325,819 |"
    assert values(source) == [("Sales", 394_328e6, "USD"), ("Diluted shares", 16_325_819e3, "shares")]


def test_a_list_of_unlike_values_shares_no_currency():
    table = "| Item | Value |\n|-|-|\n| Founded | 1998 |\n| Sales | $4.2 million |\n| Vans | 12 |"
    assert values(table) == [("Sales", 4.2e6, "USD"), ("Vans", 12, "")]


def test_no_reading_where_the_scale_is_in_doubt():
    scaled = "| (in millions) | 2023 | 2022 |\n| Sales | $5 | $4 |\n\nMore follows.\n\n" * 3
    last = passages("a.md", scaled + "| 2023 | 2022 |\n| Rent | $12 | $11 |")[-1]
    assert (last.text, last.readings) == ("Rent: $12 [scale not stated] (2023); $11 [scale not stated] (2022)", ())


def test_a_wide_row_is_split_with_its_label_repeated():
    years = range(1950, 2024)
    found = passages("a.csv", f"Item,{','.join(map(str, years))}\nSales,{','.join('$5' for _ in years)}")
    assert len(found) > 1
    assert all(passage.text.startswith("Sales: $5 (") and len(passage.text) <= 500 for passage in found)
    assert [reading.column for passage in found for reading in passage.readings] == list(map(str, years))


@pytest.mark.parametrize(
    "source",
    [
        'Shop,Year,Sales (€ thousands)\n"Leith, north",2023,1234.5\nBath,2023,-20.25\n',
        "Shop;Year;Sales (€ thousands)\r\nLeith, north;2023;1.234,5\r\n;;\r\nBath;2023;(20,25)\r\n",
        "sep=|\nShop|Year|Sales (€ thousands)\nLeith, north|2023|1.2345E+03\nBath|2023|−20.25",
        "Shop\tYear\tSales (€ thousands)\nLeith, north\t2023\t1 234,5\nBath\t2023\t-20,25",
        'Created,2024-01-31\n\nShop,Year,Sales (€ thousands)\n"Leith, north",2023,"1,234.5"\nBath,2023,-20.25',
        'Sales (€ thousands),Year,Shop\n1234.5,2023,"Leith, north"\n-20.25,2023,Bath',
    ],
)
def test_csv_as_people_save_it(source):
    assert readings("a.csv", source) == [
        ("Leith, north, 2023", "Sales", 1_234_500, "EUR"),
        ("Bath, 2023", "Sales", -20_250, "EUR"),
    ]


def test_csv_cites_the_line_on_which_a_row_starts():
    found = passages("a.csv", 'Name,Note,Zip\nTea,"two\nlines",95014\nJam,plain,10001')
    assert [(p.line, p.readings) for p in found] == [(2, ()), (4, ())]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Shop;Sales\nBath;1.234", r"line 2: 1\.234 could have a decimal mark"),
        ('A,B\nx,"1\ny,2', "line 2: a quotation"),
    ],
)
def test_csv_that_could_be_misread_is_refused(source, cause):
    with pytest.raises(SourceError, match=cause):
        passages("a.csv", source)


@pytest.mark.parametrize(
    ("table", "first", "second"),
    [
        ("Date,Sales\n{},45292\n{},$7\n", 45292, 45323),
        ("Item,Week ending,Sales\nTea,{},5\nJam,{},6\n", 45292.5, 45323.0),
    ],
)
def test_a_count_of_days_under_a_date_heading_is_a_date(table, first, second):
    assert texts("a.csv", table.format(first, second)) == texts("a.csv", table.format("2024-01-01", "2024-02-01"))


@pytest.mark.parametrize("heading", ["Sales to date", "Rent per month", "Update"])
def test_an_amount_that_looks_like_a_count_of_days_stays_one(heading):
    assert [value for *_, value, _ in readings("a.csv", f"Item,{heading}\nTea,45292\nJam,45323\n")] == [45292, 45323]
