"""The packaged extension in a real VS Code. Starting it is slow, so the tests share one window."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from support.client import TRUENIB, environment, truenib
from support.clients import SAMPLE_SOURCES, environment_with, pairing_code, wait_until
from support.ledger import TAKINGS, WRONG_TAKINGS
from support.updates import BLANKS, FILLED, FRESH, STALE, UNSETTLED
from support.vscode import running_vscode

OPENING = "Thank you for your hard work. If you have any questions, please do not "
DRAFTS = {
    "letter.md": OPENING,
    "letter.txt": OPENING,
    "list.md": "Please send:\n\n- the report\n- ",
    "fact.md": "Quillmere's customers would recommend their bicycle.",
    "figure.md": "Quillmere's net income in 2025 was",
    "wrong.md": "Quillmere sold 27,300 electric bicycles in 2025.\n",
    "takings.md": f"{TAKINGS} {WRONG_TAKINGS}",
    "update.md": f"{STALE}\r\n\r\n{BLANKS}\r\n\r\n{UNSETTLED}",
    "earlier.txt": "With warm regards from the workshop.",
    "remote.md": OPENING,
    "report.md": "# Notes\r\n\r\nFirst line\r\n",
    "word.md": "We had a big",
    "next.md": "We look forward to hearing from ",
}


@pytest.fixture(scope="module")
def vscode(browser, server, librarian, tmp_path_factory):
    """It finds `truenib` on the path, and so joins the server that is running for the same home."""
    folder = tmp_path_factory.mktemp("vscode")
    shutil.copytree(SAMPLE_SOURCES[0].parent, folder / "drafts/sources")
    for name, text in DRAFTS.items():
        (folder / "drafts" / name).write_text(text, "utf-8")
    with running_vscode(browser, folder, environment_with(TRUENIB, environment(server.home)), {}) as window:
        window.in_explorer("letter.md").dblclick()
        expect(window.status).to_have_text("truenib: on")
        window.right_click("sources", "Add to truenib's Sources")
        expect(window.notifications).to_contain_text("Added 3 sources.")
        yield window


@pytest.mark.parametrize("name", ["letter.md", "letter.txt"])
def test_typing_shows_ghost_text_and_tab_accepts_it(vscode, name):
    vscode.open(name)
    vscode.page.keyboard.type("hesi")
    expect(vscode.ghost.first).to_have_text(re.compile("^tate"))
    vscode.page.keyboard.press("Tab")
    assert vscode.saved(name, "hesitate").startswith(f"{OPENING}hesitate")


def test_tab_in_a_list_accepts_and_does_not_indent(vscode):
    vscode.open("list.md")
    vscode.page.keyboard.press("Alt+\\")
    offered = vscode.ghost_text()
    vscode.page.keyboard.press("Tab")
    assert vscode.saved("list.md", f"\n- {offered}") == DRAFTS["list.md"] + offered


def test_a_suggested_figure_names_its_source_and_is_cited(vscode):
    vscode.open("figure.md")
    vscode.page.keyboard.type(" ")
    assert vscode.ghost_text() == "$5.6 million"
    expect(vscode.page.locator(".statusbar")).to_contain_text("Source: Quillmere Bicycles Inc. annual report")
    vscode.page.keyboard.press("Tab")
    assert "was $5.6 million[^1]" in vscode.saved("figure.md", "[^1]: Quillmere Bicycles Inc. annual report")


def test_the_facts_view_inserts_a_fact_with_its_citation(vscode):
    vscode.open("fact.md")
    vscode.show_view()
    vscode.view.locator(".fact", has_text="92%").get_by_role("button", name="Insert").click()
    vscode.saved("fact.md", "[^1]: Quillmere Bicycles Inc. customer survey")
    vscode.page.keyboard.type(" So")
    assert "bicycle to a friend.[^1] So\n" in vscode.saved("fact.md", " So")


def test_the_view_writes_a_paragraph_and_inserts_it_with_its_citations(vscode):
    vscode.open("report.md")
    vscode.show_view()
    vscode.view.get_by_role("heading", name="Write").click()
    vscode.view.get_by_label("Topic or keywords").fill("Quillmere's revenue in 2025")
    vscode.view.get_by_role("button", name="Write", exact=True).click()
    proposal = vscode.view.locator(".write .card:has(button)")
    written = proposal.locator(".prose").text_content()
    proposal.get_by_role("button", name="Insert").click()
    expect(proposal).to_have_count(0)
    vscode.page.keyboard.type("~")
    body, _, notes = vscode.saved("report.md", "~").partition("\n\n[^1]: ")
    assert re.sub(r"\[\^\d\]", "", body) == f"# Notes\n\nFirst line\n\n{written}~"
    assert notes.startswith("Quillmere Bicycles Inc.")


def test_the_view_replaces_a_word_that_has_moved_meanwhile(vscode):
    vscode.open("word.md")
    vscode.page.keyboard.insert_text(" increase in sales.")
    vscode.page.keyboard.press("Home")
    for _ in "We had a b":
        vscode.page.keyboard.press("ArrowRight")
    vscode.show_view()
    vscode.view.get_by_role("heading", name="Revise").click()
    vscode.view.get_by_role("button", name="Better word").click()
    best = vscode.view.locator(".word button").first
    word = best.text_content()
    vscode.lines.click()
    vscode.page.keyboard.press("Control+Home")
    vscode.page.keyboard.insert_text("Good news. ")
    best.click()
    assert re.fullmatch(rf"Good news. We had (an? )?{word} increase in sales.", vscode.saved("word.md", word))


def test_next_words_wait_to_be_asked_for(vscode):
    vscode.open("next.md")
    vscode.page.keyboard.type("y")
    vscode.saved("next.md", "from y")
    expect(vscode.page.locator(".suggest-widget.visible")).to_have_count(0)
    vscode.page.keyboard.press("Control+Space")
    expect(vscode.page.locator(".suggest-widget .monaco-list-row").first).to_have_text(re.compile(r"you.*\d%"))
    vscode.page.keyboard.press("Escape")


def test_a_wrong_figure_is_underlined_and_has_a_quick_fix(vscode):
    vscode.open("wrong.md")
    expect(vscode.page.locator(".squiggly-error, .squiggly-warning")).to_have_count(1)
    vscode.page.keyboard.press("Control+Home")
    for _ in "Quillmere sold 2":
        vscode.page.keyboard.press("ArrowRight")
    # VS Code asks for actions by itself once the cursor rests, which cancels a request that is under way.
    expect(vscode.page.locator(".lightBulbWidget")).to_be_visible()
    vscode.page.wait_for_timeout(500)
    vscode.page.keyboard.press("Control+.")
    expect(vscode.page.locator(".action-widget .monaco-list-row.focused")).to_contain_text("23,700")
    vscode.page.keyboard.press("Enter")
    vscode.saved("wrong.md", "sold 23,700")


def test_the_view_confirms_a_cell_fixes_a_figure_and_undoes(vscode, shop_ledger):
    vscode.open("takings.md")
    vscode.show_view()
    view, counts = vscode.view, vscode.view.locator(".tally li")
    expect(counts).to_have_text(["0 tied", "0 contradicted", "2 open"])
    view.locator(".verdict.unsupported > summary").click()
    view.get_by_role("button", name="Confirm £5,000").first.click()
    expect(counts).to_have_text(["1 tied", "1 contradicted", "0 open"])
    expect(vscode.page.locator(".squiggly-warning")).to_have_count(1)
    view.get_by_role("button", name="Use £5,600").click()
    vscode.saved("takings.md", "£5,600 in April")
    expect(counts).to_have_text(["2 tied", "0 contradicted", "0 open"])
    view.locator(".verdict.supported > summary").click()
    view.get_by_role("button", name="Undo confirming £5,000").click()
    expect(counts).to_have_text(["0 tied", "0 contradicted", "2 open"])


def test_commands_fill_the_blanks_and_update_the_figures(vscode, depot):
    vscode.open("update.md")
    expect(vscode.page.locator(".squiggly-info")).to_have_count(2)
    vscode.run("Fill All Proven Blanks")
    vscode.saved("update.md", FILLED)
    vscode.page.keyboard.press("Control+z")
    vscode.saved("update.md", BLANKS)
    vscode.run("truenib: Update Figures")
    expect(vscode.view.get_by_role("list", name="Still to check")).to_contain_text(UNSETTLED)
    vscode.view.get_by_role("checkbox", name="£xxk to £132k").uncheck()
    vscode.view.get_by_role("button", name="Apply 3 changes").click()
    assert BLANKS.replace("xx", "31", 1) in vscode.saved("update.md", FRESH)
    vscode.view.get_by_role("button", name="Close").click()


def test_earlier_writing_is_learned_from_the_explorer(vscode, server):
    vscode.right_click("earlier.txt", "Teach truenib My Style")
    expect(vscode.notifications).to_contain_text("Learned from 6 words")
    assert truenib(server.home, "forget", vscode.drafts / "earlier.txt").returncode == 0


def test_the_status_bar_switches_suggestions(vscode):
    for state in ("off", "on"):
        vscode.status.click()
        expect(vscode.status).to_have_text(f"truenib: {state}")


def test_a_remote_server_is_used_and_regained(vscode, relay, server):
    vscode.run("Use a Remote Server")
    vscode.page.locator(".quick-input-box input[type=password]").fill(pairing_code(relay.port, server.token))
    vscode.page.keyboard.press("Enter")
    wait_until(vscode.page, lambda: relay.in_use)
    expect(vscode.status).to_have_text("truenib: on")
    relay.cut()
    expect(vscode.status).to_have_text("truenib: not running")
    relay.mend()
    expect(vscode.status).to_have_text("truenib: on")
    vscode.open("remote.md")
    vscode.page.keyboard.type("hesi")
    expect(vscode.ghost.first).to_have_text(re.compile("^tate"))
    vscode.page.keyboard.press("Escape")
    expect(vscode.ghost).to_have_count(0)

    def is_remote():
        return any(f":{relay.port}" in file.read_text() for file in vscode.drafts.parent.glob("data/*/settings.json"))

    assert is_remote()
    vscode.run("Use a Remote Server")
    vscode.page.locator(".quick-input-box input[type=password]").press("Enter")
    # VS Code writes its settings a moment later, and the next test writes them too.
    wait_until(vscode.page, lambda: not is_remote())
    expect(vscode.status).to_have_text("truenib: on")


def test_a_missing_server_says_what_to_run(vscode):
    settings = vscode.drafts.parent / "data/Machine/settings.json"
    settings.parent.mkdir(exist_ok=True)
    settings.write_text(json.dumps({"truenib.server.command": str(vscode.drafts / "absent")}))
    expect(vscode.status).to_have_text("truenib: not running")
    expect(vscode.notifications).to_contain_text("truenib is not installed")
    settings.write_text("{}")
    expect(vscode.status).to_have_text("truenib: on")
