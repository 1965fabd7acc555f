"""Corrections and scores, written out for people and for other programs."""
