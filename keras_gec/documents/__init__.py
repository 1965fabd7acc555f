"""The text of a file, in bounded pieces, and correcting it piece by piece."""
