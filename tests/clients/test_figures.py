"""Confirming, dismissing and undoing in the pane. Each test undoes its marks, since the server is shared."""

from playwright.sync_api import expect

from support.ledger import TAKINGS, WRONG_TAKINGS


def expect_counts(pane, tied, contradicted, still_open):
    counts = [f"{tied} tied", f"{contradicted} contradicted", f"{still_open} open"]
    expect(pane.page.locator(".tally li:not(.blank)")).to_have_text(counts)


def confirm_and_undo(pane):
    expect_counts(pane, 0, 0, 2)
    pane.page.locator(".verdict.unsupported > summary").click()
    card = pane.page.locator(".unsupported .figure").first
    expect(card.locator(".tag")).to_have_text("Source unclear")
    expect(card.locator(".cells li").first).to_contain_text("Shop!B2")
    pane.click("Confirm £5,000")
    expect_counts(pane, 1, 1, 0)
    expect(pane.contradicted).to_contain_text("Use £5,600")
    pane.page.locator(".verdict.supported > summary").click()
    expect(pane.page.locator(".supported .tag")).to_have_text("Confirmed")
    pane.click("Undo confirming £5,000")
    expect_counts(pane, 0, 0, 2)


def test_a_cell_is_confirmed_in_the_editor(editor, shop_ledger):
    editor.start_own_draft()
    editor.write(f"{TAKINGS} {WRONG_TAKINGS}")
    confirm_and_undo(editor)
    assert editor.accessibility_faults() == []


def test_a_cell_is_confirmed_in_a_word_processor(host, shop_ledger):
    confirm_and_undo(host([TAKINGS, WRONG_TAKINGS]))


def test_a_dismissed_figure_loses_its_mark_until_that_is_undone(editor):
    marked = editor.page.locator("mark.contradicted")
    expect_counts(editor, 4, 1, 0)
    editor.click("Dismiss 27,300")
    expect_counts(editor, 4, 0, 0)
    expect(marked).to_have_count(0)
    editor.page.locator(".verdict.dismissed > summary").click()
    editor.click("Undo dismissing 27,300")
    expect(marked).to_have_text(["27,300"])
