"""The `topicseg` command."""
