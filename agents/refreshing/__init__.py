"""Bringing a published report up to date with its sources."""
