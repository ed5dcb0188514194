"""The `truenib` command. Modules import the assistant inside their commands, so that `--help` is quick."""
