"""The administrators' pages for settings, policy, letterhead, plugins and MCP servers."""
