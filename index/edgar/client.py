"""Fetches a company's facts from EDGAR, within the SEC's rules for automated access."""

from __future__ import annotations

import os
import re
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from truenib.index.document import Document, SourceError
from truenib.index.edgar.companies import LIST_FILE, Company, CompanyList, saved_list
from truenib.index.readers import LARGEST_FILE, read_bytes
from truenib.index.web.fetching import Fetcher, HttpError, Manners

MIRROR_VARIABLE = "TRUENIB_EDGAR_URL"  # one server that answers for both of the SEC's hosts
_LIST_SECONDS = 7 * 24 * 3600


class Edgar:
    def __init__(self, cache_dir: Path, contact: str) -> None:
        """`contact` is the name and e-mail address that the SEC requires with each request."""
        if not re.fullmatch(r"[ -~]*\S@\S+\.\S[ -~]*", contact) or not contact.isascii():
            raise SourceError('the SEC asks for a name and an e-mail address, such as "YOUR NAME you@example.com"')
        mirror = os.environ.get(MIRROR_VARIABLE, "").rstrip("/")
        self._list_url = f"{mirror or 'https://www.sec.gov'}/files/{LIST_FILE}"
        self._facts_url = f"{mirror or 'https://data.sec.gov'}/api/xbrl/companyfacts"
        self._cache_dir = cache_dir
        # The SEC allows ten requests a second.
        manners = Manners(
            agent=f"truenib {contact.strip()}", pause=0.2, largest=LARGEST_FILE, seconds=180, robots=False
        )
        self._fetcher = Fetcher([self._list_url, self._facts_url], manners)

    def find(self, wanted: str) -> Company:
        """By ticker, name or CIK number."""
        wanted = wanted.strip()
        if number := re.fullmatch(r"(?:CIK ?)?([0-9]{1,10})", wanted, re.IGNORECASE):
            return Company(int(number[1]), wanted)
        return self._company_list().find(wanted)

    def read(self, company: Company) -> Document:
        url = f"{self._facts_url}/CIK{company.cik:010d}.json"
        document = read_bytes("companyfacts.json", self._get(url, f"EDGAR has no figures of {company.name}"), url)
        return replace(document, tickers=company.tickers)

    def _company_list(self) -> CompanyList:
        path = self._cache_dir / LIST_FILE
        saved = saved_list(self._cache_dir)
        if saved and time.time() - path.stat().st_mtime < _LIST_SECONDS:
            return saved
        data = self._get(self._list_url, "the SEC's list of companies has moved")
        companies = CompanyList(data)
        self._cache_dir.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self._cache_dir, delete=False) as partial:
            partial.write(data)
        Path(partial.name).replace(path)
        return companies

    def _get(self, url: str, if_missing: str) -> bytes:
        try:
            return self._fetcher.get(url).body
        except HttpError as error:
            blocked = "the SEC refused the request; check the contact address, or wait ten minutes"
            raise SourceError({404: if_missing, 403: blocked}.get(error.status, str(error))) from error
