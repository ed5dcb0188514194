import pytest

from truenib.index.document import SourceError
from truenib.index.readers import read_prose


def message(body, sender="me@example.com", to="you@example.com", kind="plain"):
    return f"From: {sender}\nTo: {to}\nSubject: Tea\nContent-Type: text/{kind}; charset=utf-8\n\n{body}\n"


def words(path, content):
    path.write_text(content, "utf-8")
    return [paragraph.text for paragraph in read_prose(path)]


def mailbox(*messages):
    return "\n".join(f"From x@example.com Mon Jan  1 09:00:00 2024\n{content}" for content in messages)


@pytest.mark.parametrize(
    "rest",
    [
        "On Mon, 1 Jan 2024 at 09:00, Sender\n<sender@example.com> wrote:\n> Their words.\n> More of them.",
        "On Mon, 1 Jan 2024, Sender wrote:\nTheir words, without marks.",
        "-----Original Message-----\nFrom: Jo\n\nTheir words.",
        "From: Sender\nSent: Monday\nTo: Me\n\nTheir words.",
        "---------- Forwarded message ---------\nTheir words.",
        "-- \nHead of Tea",
        "Sent from my phone",
    ],
)
def test_only_the_writers_own_words(tmp_path, rest):
    assert words(tmp_path / "a.eml", message(f"The café opens in\nMay.\n\n{rest}")) == ["The café opens in May."]


def test_keeps_answers_between_quotations_and_the_sign_off(tmp_path):
    body = "On 1 Jan 2024, Jo wrote:\n> When?\nIn May.\n> Where?\nIn Leith.\n\nBest regards,\nAl Doe\nHead of Tea"
    assert words(tmp_path / "a.eml", message(body)) == ["In May.", "In Leith.", "Best regards,"]


def test_html_mail(tmp_path):
    body = "<div>See you in May.</div><div class='gmail_quote'><blockquote>Their words.</blockquote></div>"
    assert words(tmp_path / "a.eml", message(body, kind="html")) == ["See you in May."]


def test_a_mailbox_gives_only_its_owners_mail(tmp_path):
    news = [message("Buy now.", "shop@example.com", "me@example.com")] * 3
    own = message("Thanks for the tea.\n\nFrom now on I will order more.")
    assert words(tmp_path / "a.mbox", mailbox(*news, own)) == ["Thanks for the tea.", "From now on I will order more."]


def test_a_mailbox_with_no_clear_owner_is_refused(tmp_path):
    both = mailbox(message("Hello there."), message("Hello back.", "you@example.com", "me@example.com"))
    with pytest.raises(SourceError, match="not clear whether"):
        words(tmp_path / "a.mbox", both)
