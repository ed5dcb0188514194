"""One reading of English for the whole product: quantities, periods, companies, measures, sentences and words."""
