"""Tells a page's article from its menus, teasers and comments, and finds its title and date."""

from __future__ import annotations

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy

from lxml.html import HtmlElement

from truenib.index.readers.blocks import Block, Paragraph
from truenib.index.readers.tables.parts import has_values

# Trafilatura's own downloader, which is never used here, complains on import.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")

_SHINGLE = 3
_WORD = re.compile(r"[^\W\d]+")  # digits are left out, since footnote marks have been dropped on one side only


def main_blocks(root: HtmlElement, blocks: list[Block]) -> list[Block]:
    """Trafilatura chooses; the blocks are ours, since it keeps neither lines nor the layout of tables."""
    if not _has_furniture(root, blocks):
        return blocks
    import trafilatura

    article = trafilatura.extract(deepcopy(root), include_comments=False) or ""
    lines = [_words(line) for line in article.split("\n")]
    whole_lines = set(lines)
    shingles = set(_shingles(tuple(word for line in lines for word in line)))
    for words in _rest_of_article(root, whole_lines):
        shingles.update(_shingles(words))

    def belongs(block: Block) -> bool:
        if not isinstance(block, Paragraph) and sum(map(has_values, block.rows)) > 1:
            return True
        words = _words(_text(block))
        if len(words) < 2 * _SHINGLE:
            return bool(words) and words in whole_lines
        found = [shingle in shingles for shingle in _shingles(words)]
        return sum(found) > 0.6 * len(found)

    kept = list(map(belongs, blocks))
    # Trafilatura often drops the caption that gives a table its scale, and the heading of a section.
    for number, block in enumerate(blocks[:-1]):
        introduces = not isinstance(blocks[number + 1], Paragraph) or (isinstance(block, Paragraph) and block.heading)
        kept[number] |= introduces and kept[number + 1]
    return [block for block, keep in zip(blocks, kept, strict=True) if keep]


def _rest_of_article(root: HtmlElement, chosen: set[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """Of an article that advertisements cut into several containers, Trafilatura takes only one."""
    by_container: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
    for paragraph in root.xpath("//*[@class]/p[not(@class)]"):
        by_container[paragraph.getparent().get("class")].append(_words(paragraph.text_content()))
    for paragraphs in by_container.values():
        if sum(len(words) for words in paragraphs if words in chosen) > sum(map(len, chosen)) / 2:
            yield from paragraphs


def title_of(root: HtmlElement) -> str | None:
    """The headline, without the site's name where the page gives it so."""
    titles = [root.xpath(f"normalize-space({path})") for path in ("//meta[@property='og:title']/@content", "//title")]
    headlines = [" ".join(h1.text_content().split()) for h1 in root.iter("h1")]
    fitting = [
        headline
        for headline in headlines
        if any(len(title) / 3 < len(headline) and title.startswith(headline) for title in titles)
    ]
    return next((title for title in [*fitting, *titles, *headlines] if title and title != "Document"), None)


def published_on(root: HtmlElement) -> str | None:
    """Only a date that the markup declares: one guessed from the text is often the date of something else."""
    if not root.xpath("//meta[@content] | //time | //script[contains(@type, 'json')]"):
        return None
    from htmldate import find_date

    date: str | None = find_date(deepcopy(root), extensive_search=False, original_date=True)
    return date


def _has_furniture(root: HtmlElement, blocks: list[Block]) -> bool:
    """Filings and exported reports have none, and all of their text counts."""
    linked = sum(len(link.text_content().strip()) for link in root.xpath("//a[@href and not(starts-with(@href, '#'))]"))
    framed = next(root.iter("nav", "footer", "aside"), None) is not None
    return framed or linked > 0.03 * sum(len(_text(block)) for block in blocks)


def _text(block: Block) -> str:
    return block.text if isinstance(block, Paragraph) else " ".join(c.text for row in block.rows for c in row.cells)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))


def _shingles(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return (words[start : start + _SHINGLE] for start in range(len(words) - _SHINGLE + 1))
