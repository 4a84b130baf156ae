"""Reading a document as its author set it: with its lists, tables, links and notes in place."""
