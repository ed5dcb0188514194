"""One module per group of protocol methods, each with a `register(connection)`."""
