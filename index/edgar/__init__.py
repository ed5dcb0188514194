"""SEC EDGAR: a listed company's reported figures as cited sentences."""

from truenib.index.edgar.client import Edgar
from truenib.index.edgar.companies import Company, Mention, find_company_names

__all__ = ["Company", "Edgar", "Mention", "find_company_names"]
