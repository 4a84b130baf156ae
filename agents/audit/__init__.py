"""Checking a document that a person wrote against what it cites. It needs no run."""
