"""Word processors' and slide shows' files, which anydoc converts.

anydoc knows nothing of superscripts, symbol fonts, hidden text or page headers, so each format
has a module that first writes those into the file's plain text.
"""
