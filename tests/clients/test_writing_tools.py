"""The writing tools in the browser editor, Word and Google Docs, against the real models."""

import re

import pytest
from playwright.sync_api import expect

from support.clients import wait_until

WORDY = "In order to be able to meet the deadline, it is necessary that we hire more staff at this point in time."


def write_about(pane, topic):
    """Asks for a paragraph, and gives the text proposed."""
    pane.unfold("Write")
    pane.page.get_by_label("Topic or keywords").fill(topic)
    pane.use_tool("Write", "Write")
    return pane.proposals.first.locator(".prose").text_content()


def ask_for_outline(pane):
    pane.unfold("Write")
    pane.page.get_by_label("What to write").select_option("Report from an outline")
    pane.page.get_by_label("Subject (optional)").fill("Quillmere in 2025")
    pane.page.get_by_label("Sections").fill("Revenue\n\nCustomers")
    pane.use_tool("Write", "Write")


def test_a_paragraph_is_previewed_then_inserted_with_citations_and_undone_at_once(editor):
    editor.area.fill("Intro\nLast line")
    editor.page.keyboard.press("Control+Home")
    written = write_about(editor, "Quillmere's revenue in 2025")
    expect(editor.proposals.locator("details")).to_contain_text("annual report 2025")
    assert editor.text() == "Intro\nLast line"
    assert editor.accessibility_faults() == []
    editor.use_tool("Write", "Insert")
    expect(editor.proposals).to_have_count(0)
    body, _, notes = editor.text().partition("\n\n[^1]: ")
    assert re.sub(r"\[\^\d\]", "", body) == f"Intro\n\n{written}\n\nLast line"
    assert "[^1]" in body
    assert notes.startswith("Quillmere Bicycles Inc.")
    editor.page.keyboard.press("Control+z")
    assert editor.text() == "Intro\nLast line"


def test_key_points_stream_and_can_be_stopped(editor):
    before = editor.text()
    editor.unfold("Write")
    editor.page.get_by_label("What to write").select_option("Key points to prose")
    editor.page.get_by_label("Kind of text").select_option("Job ad")
    editor.page.get_by_label("Key points, one").fill("bicycle mechanic\nfull time\nthree years of experience")
    editor.page.get_by_text("Sampling").click()
    editor.page.get_by_label("Seed").fill("7")
    editor.page.get_by_label("Samples").fill("8")
    editor.use_tool("Write", "Write")
    expect(editor.page.locator('.preview[data-state="busy"] .prose')).not_to_be_empty()
    editor.click("Stop")
    expect(editor.page.locator(".write .preview")).to_be_hidden()
    [asked] = [message for message in editor.sent if message.get("method") == "truenib/draft"]
    assert asked["params"] | {"streamToken": ""} == {
        "points": ["bicycle mechanic", "full time", "three years of experience"],
        "kind": "job",
        "seed": 7,
        "samples": 8,
        "streamToken": "",
    }
    wait_until(editor.page, lambda: {"id": asked["id"]} in editor.params_of("$/cancelRequest"))
    assert editor.text() == before


def test_a_continuation_goes_in_only_where_it_carries_on(editor):
    opening = "Thank you for your order. We will"
    editor.area.fill(opening)
    editor.use_tool("Write", "Continue my paragraph")
    written = editor.proposals.first.locator(".prose").text_content()
    editor.area.press("Home")
    editor.use_tool("Write", "Insert")
    expect(editor.page.locator(".write [role=status]")).to_contain_text("Click where this carries on")
    editor.area.press("End")
    editor.use_tool("Write", "Insert")
    expect(editor.area).to_have_value(re.compile(f"^{opening} {re.escape(written[:20])}"))


def test_a_rewrite_follows_its_text_but_never_replaces_what_has_changed(editor):
    editor.area.fill(f"Start. {WORDY} End.")
    editor.select(WORDY)
    editor.use_tool("Revise", "Shorter")
    expect(editor.proposals).to_have_count(1)
    editor.select("deadline")
    editor.page.keyboard.insert_text("launch date")
    editor.use_tool("Revise", "Replace")
    expect(editor.page.locator(".revise [role=status]")).to_contain_text("The document changed")
    assert "meet the launch date, it is necessary" in editor.text()

    editor.area.fill(f"Start. {WORDY} End.")
    editor.select(WORDY)
    editor.use_tool("Revise", "Shorter")
    shorter = editor.proposals.locator("p.prose").text_content()
    for old, new in [("Start", "Beginning"), ("End", "Finish")]:
        editor.select(old)
        editor.page.keyboard.insert_text(new)
    editor.use_tool("Revise", "Replace")
    expect(editor.area).to_have_value(f"Beginning. {shorter} Finish.")


def test_a_better_word_shows_how_the_sources_use_it(editor):
    editor.area.fill("Our clients would recommend the bicycle.")
    editor.select("clients")
    editor.use_tool("Revise", "Better word")
    customers = editor.proposals.filter(has=editor.page.get_by_label("Replace clients with customers"))
    expect(customers).to_have_text(re.compile(r"\d+ uses? in your texts“.*customers.*”Quillmere", re.IGNORECASE))
    customers.get_by_role("button").click()
    expect(editor.area).to_have_value("Our customers would recommend the bicycle.")


def test_next_words_come_with_probabilities_one_after_another(editor):
    editor.area.fill("We look forward to hearing fr")
    editor.use_tool("Revise", "Next words")
    for word in ("from", "you"):
        editor.page.get_by_role("button", name=re.compile(rf"^{word} \d+%")).click()
    expect(editor.area).to_have_value("We look forward to hearing from you ")


def test_odd_words_are_hinted_at_only_when_asked_for(editor):
    editor.area.fill("Thank you for your letter. We look forward to boiling from you.")
    editor.unfold("Settings")
    assert editor.params_of("textDocument/diagnostic") == []
    editor.page.get_by_label("Hint at odd words").check()
    expect(editor.page.locator("mark.odd")).to_have_text(["boiling"])
    editor.use_tool("Revise", "boiling")
    wait_until(editor.page, lambda: editor.params_of("truenib/replacements"))
    assert editor.params_of("truenib/replacements")[0]["range"]["start"]["character"] == 46


@pytest.mark.usefixtures("sources")
def test_a_word_processor_gets_a_report_as_headings_and_cited_paragraphs(host):
    pane = host(["Intro", "", "End"])
    pane.do("click", 1)
    ask_for_outline(pane)
    written = pane.proposals.locator(".prose").text_content()
    assert pane.page.evaluate("document.documentElement.scrollWidth") <= 300
    pane.use_tool("Write", "Insert")
    expect(pane.proposals).to_have_count(0)
    assert pane.do("headings")[-2:] == ["Revenue", "Customers"]
    uncited = [re.sub(r"\x02| \(Quillmere Bicycles.*?\d\d-\d\d\)", "", text) for text in pane.do("texts")]
    assert uncited == ["Intro", *(line.lstrip("# ") for line in written.splitlines() if line), "", "End"]
    assert uncited != pane.do("texts")


def test_a_word_processor_replaces_the_selected_word_and_keeps_its_formatting(host):
    pane = host(["Our *clients* like it, and the clients of others would."])
    pane.do("select", 0, "clients")
    expect(pane.page.locator(".offer")).to_contain_text("Click in your text")
    pane.use_tool("Revise", "Better word")
    pane.click("Replace clients with customers")
    pane.wait_for_text("Our customers like it, and the clients of")
    assert pane.do("boldText") == "customers"


def test_word_replaces_a_long_passage_and_keeps_the_footnote_inside_it(word):
    first, second = "".join(f"Sentence {letter} goes on ^ and on. " for letter in "ABCDEFGHIJ"), "Another follows."
    pane = word([f"Start. {first}\x02{second} End."])
    place = {"index": 0, "paragraph": f"Start. {first}{second} End.", "start": 7, "end": 7 + len(first + second)}
    replace = "async place => (await import('/word/adapter.js')).wordAdapter().replace([place])"
    assert pane.page.evaluate(replace, place | {"text": "Short."})
    assert pane.do("texts") == ["Start. Short.\x02 End."]
