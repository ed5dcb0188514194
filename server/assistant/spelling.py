"""Keeps suggestions to the draft's spelling, British or American."""

from __future__ import annotations

import re
from functools import cache

WORD = re.compile(r"[A-Za-z]{4,}")
# Each family: its stems, the American and the British ending, and what may follow either ("-" is nothing).
FAMILIES = [
    (
        "arm behavi cand clam col endeav fav flav harb hon hum lab neighb od rig rum sav splend tum unfav vap vig",
        "or our",
        "- s ed ing able ably al ful ite ites hood hoods er ers",
    ),
    ("calib cent epicent fib kilomet lit centimet millimet meag somb spect theat", "er re", "- s"),
    ("cent", "ered red", "-"),
    ("cancel channel counsel dial equal fuel label level marvel model signal total travel", "- l", "ed ing er ers"),
    ("def off pret", "ense ence", "- s"),
    ("anal catal paral", "yz ys", "e ed ing"),
    ("enrol fulfil instal", "l -", "ment ments"),
    ("enrol fulfil", "l -", "- s"),
    ("catalog", "- ue", "- s"),
    ("s", "keptic ceptic", "- s al ism"),
    ("man", "euver oeuvre", "- s"),
    ("alumin", "um ium", "-"),
    ("jewel", "ry lery", "-"),
    ("ag", "ing eing", "-"),
    (
        "amort apolog author capital categor central character commercial critic custom decentral digit emphas"
        " final formal global harmon ideal incentiv industrial jeopard legal liberal local material maxim minim mobil"
        " modern monet national neutral normal optim organ penal personal priorit privat public rational real recogn"
        " reorgan revital revolution scrutin securit special stabil standard subsid summar unauthor unreal unrecogn"
        " util visual",
        "iz is",
        "e es ed ing er ers able ation ations ational",
    ),
]


@cache
def _spellings() -> tuple[dict[str, str], dict[str, str]]:
    """American to British, and British to American."""
    british = {}
    for stems, endings, tails in FAMILIES:
        for stem in stems.split():
            for tail in tails.split():
                theirs, ours = ((stem + ending + tail).replace("-", "") for ending in endings.split())
                british[theirs] = ours
    return british, {ours: theirs for theirs, ours in british.items()}


def _leaning(text: str) -> int:
    """Positive for British, negative for American."""
    british, american = _spellings()
    words = WORD.findall(text)
    # Capitals may be a name, such as the World Health Organization. Oxford spelling is British with -ize.
    return sum(2 * (word in american) - (word in british) * (1 if "iz" in word else 2) for word in words)


def respelled(before: str, suggestion: str) -> str:
    """The suggestion in the spelling of the text before it. Empty if it completes a word begun in the other."""
    begun = re.search(r"[A-Za-z]*\Z", before[-30:])
    assert begun
    british, american = _spellings()
    text = begun[0] + suggestion
    if not any(word in british or word in american for word in WORD.findall(text)):
        return suggestion
    leaning = _leaning(before[: len(before) - len(begun[0])])
    wanted = british if leaning > 0 else american if leaning < 0 else {}
    text = WORD.sub(lambda word: wanted.get(word[0], word[0]) if word.end() > len(begun[0]) else word[0], text)
    return text.removeprefix(begun[0]) if text.startswith(begun[0]) else ""
