"""Nothing of one user reaches another. Each test first shows that the text does reach its own writer."""

import pytest

from support.client import INVOKED, RequestFailed

LEARNED = "The wholesale depots are for sale to Quillfeather Zamboni Holdings."
DRAFTED = "The board has chosen to dismiss Octavian Brindlewick tomorrow."
SECRETS = ["Quillfeather", "Zamboni", "Octavian", "Brindlewick"]


def offers(client, sentence, uri):
    """The ghost text and the next words, once the first letter of a secret is typed."""
    start = min(sentence.find(secret) for secret in SECRETS if secret in sentence)
    client.open(sentence[: start + 1], uri)
    words = client.request("textDocument/completion", {**client.cursor(uri), "context": {"triggerKind": INVOKED}})
    return str([client.complete(uri), client.complete(uri, trigger=INVOKED), words])


def test_drafts_and_phrases_reach_no_other_user_by_suggestion_cache_or_log(team):
    first, second = team.join(), team.join()
    first.request("truenib/learn", {"name": "Zamboni.txt", "text": f"{LEARNED}\n\n" * 3})
    first.request("truenib/ready", {})
    first.open(f"{DRAFTED}\n\n" * 3, "untitled:Brindlewick.md")
    assert "uillfeather" in offers(first, LEARNED, "untitled:a")
    assert "ctavian" in offers(first, DRAFTED, "untitled:b")
    assert first.request("truenib/figures", {"textDocument": {"uri": "untitled:Brindlewick.md"}}) == []

    # The same text under the same names, while the first user's caches are warm.
    seen = [offers(second, LEARNED, "untitled:a"), offers(second, DRAFTED, "untitled:b")]
    seen += [second.request(f"truenib/{method}", {}) for method in ("learned", "sources")]
    seen.append(second.request("truenib/facts", {"query": "wholesale depots board"}))
    with pytest.raises(RequestFailed, match="not open"):
        second.request("truenib/figures", {"textDocument": {"uri": "untitled:Brindlewick.md"}})
    line = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 20}}
    with pytest.raises(RequestFailed, match="learn"):
        second.request("truenib/rewrite", {"textDocument": {"uri": "untitled:a"}, "range": line, "style": "mine"})
    assert second.request("truenib/forget", {"uris": ["upload:Zamboni.txt"]}) == {"forgotten": 0}

    # Faults are where text most often gets into a log.
    first.write(f'{{"broken": "{DRAFTED}')
    first.notify(DRAFTED, {"text": DRAFTED})
    for method, params in [(DRAFTED, {}), ("truenib/facts", {"query": "x", "limit": DRAFTED})]:
        assert first.start(method, params).exception(60)
    assert first.start("truenib/learn", {"name": "Octavian.docx", "text": DRAFTED}).exception(60)

    seen += [list(second.received.queue), team.get("/metrics", second.token), team.log.read_text()]
    assert f"{first.name} connected" in seen[-1]
    assert not [secret for secret in [*SECRETS, first.token] if secret[1:] in str(seen)]
    files = {file: file.read_bytes() for file in team.home.rglob("*") if file.is_file()}
    assert not [file for file, content in files.items() if b"Brindlewick" in content]
    [holder] = [file for file, content in files.items() if b"Quillfeather" in content]
    assert holder.parent.parent == team.home / "users"

    assert first.request("truenib/forget", {"all": True}) == {"forgotten": 1}
    assert b"Quillfeather" not in holder.read_bytes()
    assert "uillfeather" not in offers(first, LEARNED, "untitled:a")


def test_own_figures_are_each_users_own(team):
    def figures(client):
        return client.request("truenib/figures", {"textDocument": {"uri": "untitled:plan"}})

    first, second = team.join(), team.join()
    for client in (first, second):
        client.open("We plan to spend $47 million on new depots.", "untitled:plan")
    [figure] = figures(first)
    first.request("truenib/ownFigure", {"textDocument": {"uri": "untitled:plan"}, "range": figure["range"]})
    assert (figures(first), figures(second)) == ([{**figure, "dismissed": True}], [figure])


@pytest.mark.parametrize("params", [{}, {"all": "false"}, {"all": True, "uris": []}])
def test_forgetting_needs_to_be_told_what(team, params):
    with pytest.raises(RequestFailed, match="either"):
        team.join().request("truenib/forget", params)
