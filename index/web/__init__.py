"""Pages, sites, sitemaps and feeds as documents."""

from truenib.index.web.crawl import scrape
from truenib.index.web.fetching import Manners
from truenib.index.web.results import Failed, Scraped, Unchanged, Validators

__all__ = ["Failed", "Manners", "Scraped", "Unchanged", "Validators", "scrape"]
