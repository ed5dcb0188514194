"""Sources in, cited facts out: readers, scraping, the store, search, figures and verification."""
