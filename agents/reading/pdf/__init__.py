"""PDF files, which hold only glyphs and drawings at places on a page."""
