import re

from playwright.sync_api import expect

from support.clients import pairing_code
from support.sites import serving

OPENING = "Dear colleagues,\n\nThank you for your hard work. If you have any questions, please do not hesi"


def test_ghost_text_finishes_the_word_and_tab_accepts_it(editor):
    editor.write(OPENING)
    expect(editor.ghost).to_have_text(re.compile("^tate"))
    offered = editor.page.evaluate("""() => {
        const offered = document.querySelector('.ghost').textContent;
        document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'Tab', cancelable: true}));
        return offered;
    }""")
    expect(editor.area).to_have_value(OPENING + offered)
    editor.page.keyboard.press("Control+z")
    expect(editor.area).not_to_have_value(re.compile("hesitate"))


def test_accepting_one_word_keeps_the_rest_on_offer(editor):
    editor.write(OPENING)
    editor.page.keyboard.press("Control+Space")
    first, rest = re.fullmatch(r"(\S+)(\s.+)", editor.settled_suggestion("not hesi")).groups()
    editor.page.keyboard.press("Control+ArrowRight")
    expect(editor.area).to_have_value(OPENING + first)
    assert editor.ghost.text_content().startswith(rest)


def test_tab_in_a_list_accepts_and_without_a_suggestion_leaves_the_draft(editor):
    items = "Please send:\n\n- the report\n- "
    editor.write(items)
    editor.page.keyboard.press("Control+Space")
    offered = editor.settled_suggestion("- ")
    editor.page.keyboard.press("Tab")
    expect(editor.area).to_have_value(items + offered)
    editor.page.keyboard.press("Home")
    expect(editor.ghost).to_have_count(0)
    editor.page.keyboard.press("Tab")
    expect(editor.area).not_to_be_focused()


def test_the_sample_offers_a_sourced_figure_and_cites_it(editor):
    editor.page.keyboard.type(" ")
    expect(editor.ghost).to_have_text("$5.6 million")
    expect(editor.page.locator(".offer .source")).to_contain_text("annual report 2025")
    editor.page.keyboard.press("Tab")
    expect(editor.area).to_have_value(re.compile(r"\[\^1\]: Quillmere Bicycles Inc. annual report"))
    editor.page.keyboard.type(".")
    expect(editor.area).to_have_value(re.compile(r"was \$5\.6 million\[\^1\]\.\n"))


def test_the_sample_has_one_wrong_figure_which_one_click_fixes(editor):
    expect(editor.page.locator("mark.contradicted")).to_have_text(["27,300"])
    expect(editor.page.locator("mark.supported")).to_have_text(["18%", "$48.2 million", "41.5%", "$4.8 million"])
    editor.click("Go to 27,300")
    assert editor.area.evaluate("area => area.value.slice(area.selectionStart, area.selectionEnd)") == "27,300"
    editor.click("Use 23,700")
    expect(editor.area).to_have_value(re.compile("sold 23,700 electric"))
    expect(editor.page.locator("mark.supported", has_text="23,700")).to_be_visible()
    expect(editor.contradicted).to_have_count(0)


def test_a_fact_about_the_sentence_goes_in_with_its_citation(editor):
    editor.write("📈 Quillmere's customers would recommend their bicycle.")
    editor.facts.filter(has_text="92%").get_by_role("button").click()
    expect(editor.area).to_have_value(
        re.compile(r"^📈 .*bicycle\. In the .*92%.*\[\^1\]\n\n\[\^1\]: .*customer survey")
    )


def test_it_regains_a_lost_server_with_what_was_typed_meanwhile(editor, relay):
    relay.cut()
    expect(editor.state).to_have_text("truenib is not running")
    editor.write("Quillmere had 450 employees at the end of 2025.")
    relay.mend()
    expect(editor.contradicted).to_contain_text("450")


def test_drafts_survive_a_reload_and_download(editor):
    editor.start_own_draft()
    editor.write("# Größe\n\nA draft of my own")
    editor.page.reload()
    expect(editor.area).to_have_value("# Größe\n\nA draft of my own")
    with editor.page.expect_download() as download:
        editor.click("Download")
    assert download.value.path().read_text("utf-8") == "# Größe\n\nA draft of my own"


def test_a_reopened_draft_carries_on_above_its_footnotes(editor):
    editor.area.fill("Sales rose[^1]\n\n[^1]: Report\n")
    editor.page.reload()
    expect(editor.area).to_be_focused()
    editor.page.keyboard.type(".")
    expect(editor.area).to_have_value("Sales rose[^1].\n\n[^1]: Report\n")


def test_own_sources_are_apart_from_the_sample_and_only_ever_text(editor, librarian):
    editor.start_own_draft()
    editor.open_sources()
    note = b"The fictional Larkfen depot stores 4,100 pallets of <img src=x onerror=alert(1)> timber."
    editor.page.locator("#pane input[type=file]").first.set_input_files(
        {"name": "depot.txt", "mimeType": "text/plain", "buffer": note}
    )
    expect(editor.message).to_contain_text("Added 1 source.")
    expect(editor.page.get_by_role("list", name="Your sources")).to_contain_text("depot")
    expect(editor.page.get_by_role("list", name="Your sources")).not_to_contain_text("Quillmere")
    editor.page.get_by_role("searchbox").fill("Larkfen depot pallets")
    editor.click("Search")
    expect(editor.facts.first).to_contain_text("<img src=x")
    expect(editor.page.locator("#pane img, .fact a")).to_have_count(0)
    editor.click("Remove depot")
    expect(editor.page.get_by_role("list", name="Your sources")).not_to_contain_text("depot")


def test_a_web_page_is_added_by_its_address_and_a_missing_one_is_named(editor, librarian):
    editor.start_own_draft()
    editor.open_sources()
    story = "The fictional Withy mill spun 820 tonnes of flax in 2025, which was more than in any year before. " * 3
    with serving() as site:
        site.pages["/mill"] = f"<html><title>Withy mill</title><body><article><p>{story}</p></article></body></html>"
        for path, outcome in [("/gone", "Could not read"), ("/mill", "Added 1 source.")]:
            editor.page.get_by_label("Web address").fill(site.url + path)
            editor.click("Add page")
            expect(editor.message).to_contain_text(outcome)
    expect(editor.page.get_by_role("list", name="Your sources").get_by_role("link")).to_have_text(["Withy mill"])


def test_earlier_writing_is_learned_listed_and_forgotten(editor):
    editor.unfold("Style")
    letter = {"name": "old letter.txt", "mimeType": "text/plain", "buffer": b"With warm regards from the workshop."}
    editor.page.locator(".style input[type=file]").set_input_files(letter)
    expect(editor.message).to_contain_text("Learned from 6 words")
    editor.click("Forget old letter.txt")
    expect(editor.message).to_contain_text("Forgot old letter.txt")
    expect(editor.page.locator(".style li")).to_have_count(0)


def test_switching_suggestions_off_stops_the_requests(editor):
    editor.unfold("Settings")
    editor.page.get_by_role("checkbox", name="Suggestions").uncheck()
    editor.write("Quillmere had 450 employees at the end of 2025. Please do not hesi")
    expect(editor.contradicted).to_contain_text("450")
    assert editor.params_of("textDocument/inlineCompletion") == []


def test_the_token_leaves_the_address_and_can_be_copied_for_pairing(editor, relay, server):
    assert server.token not in editor.page.url
    editor.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    editor.click("Copy pairing code")
    expect(editor.message).to_contain_text("Copied")
    assert editor.page.evaluate("navigator.clipboard.readText()") == pairing_code(relay.port, server.token)


def test_the_painted_text_wraps_exactly_as_the_text_area_does(editor):
    editor.area.fill(
        "# Größe 📈\n\n" + "Words of\tunequal   length, 27,300 fi-fl 漢字 " * 40 + "\n" + "x" * 300 + "\n\nend "
    )
    for width in (1280, 900, 500):
        editor.page.set_viewport_size({"width": width, "height": 400})
        painted, typed = editor.area.evaluate("""area => {
            const { height } = area.style;
            Object.assign(area.style, { height: "0", overflow: "hidden" });
            const heights = [document.querySelector(".block").offsetHeight, area.scrollHeight];
            Object.assign(area.style, { height, overflow: "" });
            return heights;
        }""")
        assert painted == typed


def test_axe_finds_nothing(editor):
    expect(editor.contradicted).to_have_count(1)
    editor.page.keyboard.type(" ")
    expect(editor.ghost).to_be_visible()
    editor.page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert editor.accessibility_faults() == []
