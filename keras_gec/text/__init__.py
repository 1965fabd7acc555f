"""Edits, alignment and tokenized text, in plain Python."""
