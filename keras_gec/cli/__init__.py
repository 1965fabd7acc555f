"""The `keras-gec` command: one thin file for each subcommand."""
