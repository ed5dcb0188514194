"""The Language Server Protocol and its transports. Only this package knows pygls or UTF-16."""
