"""Footnote as an MCP server, for assistants."""
