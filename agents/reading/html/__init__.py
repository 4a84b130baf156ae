"""HTML pages: their articles, structure and metadata."""
