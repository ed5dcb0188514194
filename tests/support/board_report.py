"""Checks one sentence of the bakery's board report."""

from truenib.server.assistant.checking import Checker

TITLE = "# Ferncliff Bakery: board report, Q3 2026\n\n"


def finding(library, sentence, figure, title=TITLE):
    """On the figure that takes the place of the sentence's braces."""
    start = len(title) + sentence.index("{}")
    return next(one for one in Checker(library).check(title + sentence.format(figure)) if one.start == start)
