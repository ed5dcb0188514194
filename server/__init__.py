"""The assistant, and the command line and protocol that call it."""
