"""The `irbidaf` command, with a file for each subcommand."""
