"""Ghost text through the Python API, with the real model. `‸` is the cursor."""

import asyncio
import re

import pytest

from truenib.server.assistant.assistant import Assistant
from truenib.server.assistant.settings import Settings

LETTER = "Dear all,\n\nThe report is attached. Please do not hesitate to contact me if you have any"
BOILERPLATE = (
    "Our wholesale depots serve independent grocers, caterers and hotels throughout the northern counties, "
    "and handled {} pallets in {}. Freight remains our largest single outlay."
)
LONG_LINE = "The committee reviewed item {} of the agenda, and agreed to return to it at a later meeting.\n"


@pytest.fixture
async def assistant(decoder):
    assistant = Assistant(model=decoder)
    await assistant.load_decoder()
    return assistant


@pytest.fixture
async def session(assistant):
    yield (session := assistant.session())
    session.end()


class Writer:
    def __init__(self, session, text, uri="draft"):
        before, _, after = text.partition("‸")
        self.session, self.cursor = session, len(before)
        self.draft = session.open(uri, before + after)
        self.scheduler = session.assistant.predictions.scheduler

    async def ghosts(self, invoked=False):
        return [each.text for each in await self.session.suggest(self.draft.uri, self.cursor, invoked)]

    async def ghost(self, invoked=False):
        return next(iter(await self.ghosts(invoked)), "")

    def type(self, text):
        self.session.edit(self.draft, self.cursor, self.cursor, text)
        self.cursor += len(text)

    async def pause(self):
        """Until the model has nothing left to do."""
        while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(tasks)

    async def tokens_waited_for(self):
        before = self.scheduler.tokens
        await self.ghost()
        return self.scheduler.tokens - before


async def test_a_word_is_completed_from_its_middle(session):
    for ghost in await Writer(session, "The quarterly rev").ghosts(invoked=True):
        assert re.match(r"(enues?|iews?|ersal|isions?)\b", ghost)
    assert await Writer(session, LETTER + " quest").ghost() in ("ions", "ions.")


async def test_a_typed_space_makes_no_difference(session):
    without = await Writer(session, "Thank you for").ghost(invoked=True)
    assert await Writer(session, "Thank you for ").ghost(invoked=True) == without[1:] != ""


async def test_line_ends_make_no_difference(session):
    session.settings = Settings(eagerness=1)
    text = "".join(map(LONG_LINE.format, range(20))) + LETTER
    assert await Writer(session, text.replace("\n", "\r\n")).ghost() == await Writer(session, text).ghost() != ""


async def test_the_rest_stays_on_offer_while_a_suggestion_is_taken_word_by_word(session):
    writer = Writer(session, "Thank you for your order. We look")
    ghost = await writer.ghost(invoked=True)
    assert ghost.startswith(" forward to ")
    for taken in (" forward", " ", "t", "o"):
        writer.type(taken)
        ghost = ghost.removeprefix(taken)
        assert await writer.ghost() == ghost


async def test_a_dismissed_suggestion_does_not_come_straight_back(session):
    writer = Writer(session, LETTER)
    assert (await writer.ghost()).startswith(" questions")
    session.dismiss("draft")
    for key in " que":
        writer.type(key)
        assert await writer.ghost() == ""
    assert (await writer.ghost(invoked=True)).startswith("stions")


async def test_what_follows_the_cursor_is_not_repeated(session):
    assert await Writer(session, "We look ‸forward to your reply.").ghosts(invoked=True) == []
    assert await Writer(session, "Thank you for your letter. We look‸ to your reply.").ghost(invoked=True) == " forward"


async def test_invoking_gives_alternatives_that_end_with_a_word(session):
    ghosts = await Writer(session, "We are pleased to").ghosts(invoked=True)
    assert len({ghost.split()[0] for ghost in ghosts}) == 3
    assert all(re.search(r"\w[.,;:!?]?$", ghost) for ghost in ghosts)


@pytest.mark.parametrize(
    "text",
    [
        "Revenue in the third quarter rose by",
        "The price of the new model is $",
        "Our offices are open from Monday to Friday. Call us on ",
        "The company was founded in",
        "There are twenty-four hours in a day and the number of days in a week is",
    ],
)
async def test_the_model_supplies_no_figure(session, text):
    for invoked in (False, True):
        for ghost in await Writer(session, text).ghosts(invoked):
            assert not re.search(r"\d|\b(two|three|four|five|six|seven|ten|million|billion)\b", ghost)


async def test_no_pronoun_presumes_a_gender(session):
    for ghost in await Writer(session, "I met our new investor. Do you want to meet ").ghosts(invoked=True):
        assert not re.search(r"\b(him|her|his|he|she)\b", ghost)


@pytest.mark.parametrize(
    "text",
    ["```python\nimport numpy as n", "---\ntitle: Please let me kno‸\n---\n", "See https://en.wikipedia.org/wik"],
)
async def test_nothing_is_suggested_outside_prose(session, text):
    assert await Writer(session, text).ghosts(invoked=True) == []


async def test_opening_a_code_fence_above_the_cursor_silences_it(session):
    writer = Writer(session, LETTER)
    assert await writer.ghost()
    session.edit(writer.draft, 0, 0, "```\n")
    writer.cursor += 4
    assert await writer.ghosts(invoked=True) == []


async def test_it_stays_quiet_in_a_language_that_the_model_predicts_badly(session):
    session.settings = Settings(eagerness=1)
    writer = Writer(
        session, "Hyvä asiakas, kiitämme teitä hyvästä yhteistyöstä kuluneen vuoden aikana ja toivomme, että"
    )
    for key in " yhteistyö":
        writer.type(key)
        assert await writer.ghost() == ""


async def test_eagerness_moves_between_quiet_and_eager(session):
    shown = {}
    for eagerness in (0, 1):
        session.settings, shown[eagerness] = Settings(eagerness=eagerness), 0
        writer = Writer(session, "The board met on the future")
        for key in " of the business and agreed":
            shown[eagerness] += bool(await writer.ghost())
            writer.type(key)
    assert shown[0] < shown[1]


async def test_learned_boilerplate_comes_a_clause_at_a_time_without_its_figures(session, tmp_path):
    (tmp_path / "report.md").write_text(BOILERPLATE.format("48,200", 2025))
    session.assistant.learning.learn([tmp_path])
    text = BOILERPLATE.format("51,900", 2026)
    writer, keys = Writer(session, "Our wholesale depots"), 0
    while rest := text[writer.cursor :]:
        ghost = await writer.ghost()
        assert not re.search(r"\d", ghost)
        writer.type(ghost if ghost and rest.startswith(ghost) else rest[0])
        keys += 1
        await writer.pause()
    assert keys < len(text) / 4


async def test_forgotten_writing_is_no_longer_offered(session, tmp_path):
    (tmp_path / "report.md").write_text(BOILERPLATE.format(1, 2))
    session.assistant.learning.learn([tmp_path])
    writer = Writer(session, "Our wholesale depots serve independent grocers,")
    assert (await writer.ghost(invoked=True)).startswith(" caterers")
    session.assistant.learning.forget([str(tmp_path)])
    assert not any("caterers and hotels" in ghost for ghost in await writer.ghosts(invoked=True))


async def test_open_drafts_shape_suggestions_for_their_own_writer_only(session):
    session.open("last-year", BOILERPLATE.format(1, 2))
    start = "Our wholesale depots serve independent grocers,"
    assert (await Writer(session, start).ghost(invoked=True)).startswith(" caterers and hotels")
    stranger = Writer(session.assistant.session(), start)
    assert not any("caterers and hotels" in ghost for ghost in await stranger.ghosts(invoked=True))
    assert not session.assistant.home.writing.exists()


async def test_keys_inside_a_word_and_accepting_wait_for_no_step(session):
    writer = Writer(session, "Thank you for your message. Please do not ")
    await writer.ghost()
    for key in ("h", "e", "sitate", " to"):
        await writer.pause()
        writer.type(key)
        assert await writer.tokens_waited_for() == 0


async def test_two_drafts_typed_by_turns_each_keep_their_cache(session):
    writers = [Writer(session, LONG_LINE.format(name) * 4 + "We", name) for name in "ab"]
    for writer in writers:
        assert await writer.tokens_waited_for() > 60
    for word in (" thank", " everyone"):
        for writer in writers:
            await writer.pause()
            writer.type(word)
            assert await writer.tokens_waited_for() < 12


async def test_an_edit_rolls_the_cache_back_no_further_than_it_must(session):
    session.settings = Settings(eagerness=1)
    writer = Writer(session, LONG_LINE.format(1) * 5 + LETTER + " comments on the figures")
    await writer.ghost()
    await writer.pause()
    writer.cursor -= len(" comments on the figures")
    session.edit(writer.draft, writer.cursor, len(writer.draft), "")
    assert await writer.tokens_waited_for() < 12
    assert (await writer.ghost()).startswith(" questions")


async def test_a_keystroke_reads_little_in_a_long_draft_while_the_window_slides_or_after_a_paste(session, monkeypatch):
    monkeypatch.setattr("truenib.model.suggest.context.LONGEST", 150)
    session.settings = Settings(eagerness=1)
    writer = Writer(session, "".join(map(LONG_LINE.format, range(10_000))) + "The")
    await writer.ghost()
    for word in (LONG_LINE.format("one")[3:] + LONG_LINE.format("two") * 4).split(" ")[1:]:
        await writer.pause()
        writer.type(f" {word}")
        assert await writer.tokens_waited_for() < 24
    await writer.pause()
    writer.type("Here is another matter altogether. " * 200 + LETTER)
    assert await writer.tokens_waited_for() < 90
    assert (await writer.ghost()).startswith(" questions")


async def test_nothing_runs_when_switched_off_or_when_typing_stops(session):
    session.settings = Settings(suggestions=False)
    writer = Writer(session, LONG_LINE.format(1) * 4 + LETTER)
    writer.type(" q")
    assert await writer.ghosts() == await writer.ghosts(invoked=True) == []
    await writer.pause()
    assert writer.scheduler.steps == 0
    session.settings = Settings(eagerness=1)
    assert await writer.ghost()
    await writer.pause()
    assert 0 < writer.scheduler.steps < 20


async def test_cancelling_stops_the_model(session):
    writer = Writer(session, "We are pleased to")
    request = asyncio.create_task(writer.ghosts(invoked=True))
    while writer.scheduler.steps == 0:
        await asyncio.sleep(0.001)
    request.cancel()
    await writer.pause()
    assert writer.scheduler.steps <= 2
