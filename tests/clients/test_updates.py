"""Blanks, workings and "Update figures" in the pane: in the browser editor, Word and Google Docs."""

import re

from playwright.sync_api import expect

from support.ledger import TAKINGS
from support.updates import BLANKS, FALSE_WORD, FILLED, FRESH, STALE, UNSETTLED, upload_depot


def own_draft(editor, text):
    editor.start_own_draft()
    editor.area.fill(text)


def listed(pane, title):
    return pane.page.get_by_role("list", name=title).locator("> li")


def test_the_sample_has_a_blank_and_a_total(editor):
    expect(editor.page.locator("mark.blank")).to_have_text(["$xx million"])
    editor.click("Fill in $2.")
    expect(editor.page.locator("mark.blank, .tally .blank")).to_have_count(0)
    editor.page.locator(".verdict.supported > summary").click()
    total = editor.page.locator(".figure", has=editor.page.get_by_role("button", name="Go to $4.8 million"))
    expect(total.locator(".working")).to_contain_text("= 4,800")
    expect(total.locator(".source").first).to_contain_text("Sales!K6, L6, M6")
    editor.click("Cite $4.8 million")
    expect(editor.area).to_have_value(re.compile(r"\$4\.8 million\[\^1\].*\[\^1\]: Calculated from ", re.DOTALL))


def test_an_edited_earlier_sample_is_kept(editor):
    editor.page.evaluate("localStorage['truenib.draft.sample'] = 'Quillmere sold 27,300 electric bicycles in 2025.'")
    editor.page.reload()
    expect(editor.page.locator("#mirror mark")).to_have_text(["27,300"])
    expect(editor.page.locator("#sample-sums")).to_be_hidden()


def test_the_proven_blanks_are_filled_in_one_step_and_another_by_choosing_its_cell(editor, depot, shop_ledger):
    unproven = TAKINGS.replace("5,000", "xx")
    own_draft(editor, f"{BLANKS}\n\n{unproven}")
    expect(editor.page.locator(".tally .blank")).to_have_text("3 blank")
    editor.click("Fill 2 blanks")
    expect(editor.message).to_contain_text("Filled 2 blanks. 1 without proof is left.")
    expect(editor.area).to_have_value(f"{FILLED}\n\n{unproven}")
    editor.page.keyboard.press("Control+z")
    expect(editor.area).to_have_value(f"{BLANKS}\n\n{unproven}")
    editor.click("Fill in £5,000")
    expect(editor.area).to_have_value(f"{BLANKS}\n\n{TAKINGS}")
    editor.page.locator(".verdict.supported > summary").click()
    editor.click("Undo confirming £5,000")
    expect(editor.page.locator(".tally .unsupported")).to_have_text("1 open")


def test_the_preview_applies_only_what_is_ticked_and_still_holds(editor, depot):
    own_draft(editor, "\n\n".join([STALE, BLANKS, FALSE_WORD, UNSETTLED]))
    editor.click("Update figures")
    expect(listed(editor, "New figures").first).to_contain_text("was £24k → £46k.depot · Costs!D2")
    expect(listed(editor, "Words that have become false")).to_contain_text(["rose"])
    expect(listed(editor, "Still to check")).to_contain_text([UNSETTLED])
    assert editor.accessibility_faults() == []
    editor.click("Tick none")
    for change in ("£24k to £46k", "£135k to £141k", "£xxk to £31k"):
        editor.page.get_by_role("checkbox", name=change).check()
    editor.select("September")  # the first figure is now right as it is
    editor.page.keyboard.insert_text("August")
    editor.click("Apply 3 changes")
    expect(editor.page.locator(".update [role=status]")).to_contain_text("Made 2 changes. 1 was not made")
    first = "Freight in August 2026 was £24k. Packaging in September 2026 was £141k."
    assert editor.text() == "\n\n".join([first, BLANKS.replace("xx", "31", 1), FALSE_WORD, UNSETTLED])
    expect(editor.page.get_by_role("checkbox", name="£xxk to £132k")).not_to_be_checked()


def test_the_pane_says_when_a_source_has_changed(editor, depot, librarian):
    own_draft(editor, FRESH)
    expect(editor.page.locator(".tally .supported")).to_have_text("2 tied")
    upload_depot(librarian, freight_in_september=52)
    expect(editor.page.locator(".update-bar")).to_contain_text("1 figure has changed in its source.")
    editor.click("Update figures")
    editor.click("Apply 1 change")
    expect(editor.area).to_have_value(FRESH.replace("46", "52"))


def test_a_word_processor_fills_blanks_and_updates_figures(host, depot):
    pane = host([STALE.replace("£24k", "*£24k*"), BLANKS, "More", "to", "come", UNSETTLED])
    if pane.fake == "fakeWord":
        pane.wait_until("annotations.size === 5")
        assert pane.page.evaluate("[...fakeWord.annotations.values()]").count(["£xxk", "Berry"]) == 2
    pane.click("Fill 2 blanks")
    pane.wait_for_text(FILLED)
    pane.click("Update figures")
    expect(listed(pane, "New figures")).to_have_count(2)
    assert pane.page.evaluate("document.documentElement.scrollWidth") <= 300
    pane.click("Apply 2 changes")
    expect(pane.page.locator(".update [role=status]")).to_have_text("Made 2 changes. 1 needs your eye.")
    assert (pane.do("texts")[:2], pane.do("boldText")) == ([FRESH, FILLED], "£46k")


def test_a_word_processor_leaves_a_figure_that_changed_out_of_sight(host, depot):
    pane = host([STALE, "More", "to", "come", "soon", "now."])
    pane.click("Update figures")
    expect(listed(pane, "New figures")).to_have_count(2)
    typing = "click(0, 33); {0}.type('0'); {0}.click(5)"  # in one step, so that no poll sees it
    pane.page.evaluate(f"{pane.fake}.{typing.format(pane.fake)}")
    pane.click("Apply 2 changes")
    expect(pane.page.locator(".update [role=status]")).to_contain_text("Made 1 change. 1 was not made")
    assert pane.do("texts")[0] == FRESH.replace("46", "240")
