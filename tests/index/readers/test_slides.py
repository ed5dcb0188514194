from datetime import date

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from support.documents import passages, saved


def deck_with(title, *boxes):
    """Each box is (left, top, text), in centimetres."""
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = title
    for left, top, text in boxes:
        slide.shapes.add_textbox(Cm(left), Cm(top), Cm(5), Cm(2)).text_frame.text = text
    return deck


def readings_of(deck):
    return [reading for passage in passages("a.pptx", saved(deck)) for reading in passage.readings]


@pytest.mark.parametrize(
    "boxes",
    [
        [(0, 5, "47\nNet promoter score"), (6, 5, "£2.3m\nOrder book\nUp 4% on Q2")],
        [(0, 5, "Net promoter score\v47"), (6, 5, "Order book\n£2.3m")],
        [(0, 5, "47"), (6, 5, "£2.3m"), (0, 7, "Net promoter score"), (6, 7, "Order book")],
    ],
)
def test_tiles(boxes):
    assert [(r.captions, r.rows, r.value, r.unit) for r in readings_of(deck_with("Q3 at a glance", *boxes))] == [
        (("Q3 at a glance",), ("Net promoter score",), 47, ""),
        (("Q3 at a glance",), ("Order book",), 2.3e6, "GBP"),
    ]


@pytest.mark.parametrize(
    "boxes",
    [
        [(0, 5, "1\nOur market"), (6, 5, "2\nOur plan")],
        [(0, 5, "2019\nFirst shop")],
        [(0, 3, "New accounts"), (0, 5, "38"), (0, 7, "Lost accounts")],
    ],
)
def test_steps_years_and_doubtful_labels_are_no_tiles(boxes):
    assert readings_of(deck_with("Our story", *boxes)) == []


def test_a_chart_has_its_dates_and_the_unit_of_its_axis():
    deck = deck_with("Trading")
    figures = CategoryChartData()
    figures.categories = [date(2026, 1, 31), date(2026, 2, 28)]
    figures.add_series("Revenue", [412, 398])
    chart = deck.slides[0].shapes.add_chart(XL_CHART_TYPE.LINE, 0, Cm(5), Cm(9), Cm(9), figures).chart
    chart.value_axis.axis_title.text_frame.text = "£000"
    assert [(r.captions, r.rows, r.columns, r.value, r.unit) for r in readings_of(deck)] == [
        (("Trading",), ("Revenue",), ("January 31, 2026",), 412e3, "GBP"),
        (("Trading",), ("Revenue",), ("February 28, 2026",), 398e3, "GBP"),
    ]
