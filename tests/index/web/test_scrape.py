import gzip
import itertools
import time
from dataclasses import replace

import pytest

from support.documents import pdf
from support.sites import Reply, serving
from truenib.index.web import Failed, Manners, Scraped, Unchanged, Validators, scrape

BRISK = Manners(pause=0)


def page(*links, text="Fernhollow sold a great deal of tea this year, and means to sell more in the next."):
    anchors = "".join(f'<a href="{link}">More</a>' for link in links)
    return f"<html><title>Tea</title><body><nav>{anchors}</nav><article><p>{text}</p></article></body></html>"


def sitemap(root, entry, *urls):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def run(url, manners=BRISK, **options):
    return list(scrape(url, manners=manners, **options))


def scraped(site, results):
    return [result.document.uri.removeprefix(site.url) for result in results if isinstance(result, Scraped)]


def reason(url, manners=BRISK):
    (failure,) = run(url, manners)
    assert not failure.linked
    return failure.reason


def test_one_page_through_a_redirect(site):
    site.pages = {
        "/old": Reply(status=301, headers={"Location": "/new"}),
        "/new": page("/other", text="Sales rose 4%."),
    }
    (result,) = run(f"{site.url}/old#top")
    assert (result.document.uri, result.document.title) == (f"{site.url}/new", "Tea")
    assert [(passage.text, passage.line) for passage in result.document.passages] == [("Sales rose 4%.", None)]
    assert site.paths == ["/robots.txt", "/old", "/new"]


def test_a_site_to_a_depth_with_its_documents_and_sitemaps(site):
    site.pages = {
        "/robots.txt": f"Sitemap: {site.url}/index.xml",
        "/": page("/a", "/a#part", "/logo.png", "mailto:x@example.com", "/report"),
        "/a": page("/", "/too-deep"),
        "/report": Reply(pdf([(72, 200, "Sales rose 4%.")]), headers={"Content-Type": "application/pdf"}),
        "/index.xml": sitemap("sitemapindex", "sitemap", f"{site.url}/pages.xml.gz"),
        "/pages.xml.gz": gzip.compress(sitemap("urlset", "url", f"{site.url}/unlinked", f"{site.url}/a").encode()),
        "/unlinked": page(),
    }
    results = run(site.url, depth=1)
    assert scraped(site, results) == ["/", "/a", "/report", "/unlinked"]
    assert sorted(site.paths) == sorted(site.pages)


def test_stops_at_the_page_limit_and_says_so(site):
    site.pages = {"/": page("/1", "/2", "/3"), "/1": page()}
    *pages, last = run(site.url, depth=1, max_pages=2)
    assert scraped(site, pages) == ["/", "/1"]
    assert last == Failed(f"{site.url}/", "stopped at the limit of 2 pages, with 2 more in sight", linked=True)


def test_an_unchanged_page_is_not_sent_again_and_still_leads_on(site):
    site.pages = {"/": Reply(page("/a"), headers={"ETag": '"1"'}), "/a": Reply(page(), headers={"ETag": '"1"'})}
    known = {r.document.uri: Validators.from_json(r.validators.to_json()) for r in run(site.url, depth=1)}
    site.pages["/a"] = Reply(page(text="Sales fell 2%."), headers={"ETag": '"2"'})
    home, changed = run(site.url, depth=1, known=known)
    assert home == Unchanged(f"{site.url}/")
    assert changed.document.passages[0].text == "Sales fell 2%."


@pytest.mark.parametrize(
    "feed",
    [
        '<rss version="2.0"><channel><title>News</title><item><title>Tea is up</title><link>{url}/a</link>'
        "<pubDate>Thu, 04 May 2023 10:00:00 GMT</pubDate><description>&lt;p&gt;Sales rose 4%.</description>"
        "</item></channel></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><title>Tea is up</title>'
        '<link href="{url}/a"/><updated>2023-05-04T10:00:00Z</updated><summary>Sales rose 4%.</summary></entry></feed>',
    ],
)
def test_a_feed_gives_its_entries_and_the_articles_that_they_tease(site, feed):
    site.pages = {"/feed": feed.format(url=site.url), "/a": page()}
    results = run(f"{site.url}/feed")
    assert scraped(site, results) == ["/feed", "/a"]
    entry = results[0].document.passages[-1]
    assert (entry.text, entry.uri, entry.title, entry.date) == (
        "Sales rose 4%.",
        f"{site.url}/a",
        "Tea is up",
        "2023-05-04",
    )


def test_obeys_robots_txt_after_a_redirect_too(site):
    site.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /\n\nUser-agent: Truenib\nDisallow: /private\nAllow: /private/open$",
        "/private/open": page(),
        "/moved": Reply(status=302, headers={"Location": "/private/plans"}),
    }
    assert scraped(site, run(f"{site.url}/private/open")) == ["/private/open"]
    assert "robots.txt does not allow" in reason(f"{site.url}/moved")
    assert "/private/plans" not in site.paths


def test_nothing_is_fetched_while_robots_txt_fails(site):
    site.pages = {"/robots.txt": Reply(status=500), "/": page()}
    assert "robots.txt cannot be read" in reason(site.url)
    assert site.paths == ["/robots.txt"] * 3


def test_pauses_between_requests_and_heeds_retry_after(site):
    site.pages = {"/": [Reply(status=503), Reply(status=429, headers={"Retry-After": "1"}), page()]}
    began = time.monotonic()
    assert scraped(site, run(site.url, Manners(pause=0.1))) == ["/"]
    earliest = [0, 0.1, 0.3, 1.3]  # a pause, then a doubled one, then as asked
    assert all(request.time - began >= soonest for request, soonest in zip(site.requests, earliest, strict=True))


def test_does_not_wait_for_hours(site):
    site.pages = {"/": Reply(status=429, headers={"Retry-After": "7200"})}
    assert "try again later" in reason(site.url)
    assert site.paths.count("/") == 1


def dripping():
    for _ in range(600):
        time.sleep(0.05)
        yield b"x"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=404), "404 Not Found"),
        (Reply(itertools.repeat(b"x" * 65536)), "larger than the limit"),
        (Reply(gzip.compress(bytes(5_000_000)), headers={"Content-Encoding": "gzip"}), "larger than the limit"),
        (Reply(dripping()), "longer than the limit"),
        (Reply(status=302, headers={"Location": "/"}), "redirects more than"),
        (Reply(status=302, headers={"Location": "ftp://127.0.0.1/a"}), "not a valid http"),
        (Reply(b"\0", headers={"Content-Type": "video/mp4"}), "video/mp4"),
    ],
)
def test_a_bad_reply_is_named(site, reply, cause):
    site.pages = {"/": reply}
    assert cause in reason(site.url, replace(BRISK, largest=1024 * 1024, seconds=2))


def test_content_cannot_lead_to_another_private_server(site):
    with serving() as other:
        site.pages = {
            "/moved": Reply(status=302, headers={"Location": other.url}),
            "/feed": f'<rss version="2.0"><channel><item><title>Tea is up</title>'
            f"<link>{other.url}/a</link></item></channel></rss>",
            "/robots.txt": f"Sitemap: {other.url}/sitemap.xml",
            "/": page(other.url),
        }
        assert "private address" in reason(f"{site.url}/moved")
        refused = run(f"{site.url}/feed")[1]
        assert refused.linked and "private address" in refused.reason
        assert scraped(site, run(site.url, depth=2)) == ["/"]
        assert other.requests == []
