"""From words at their places on a page to blocks in reading order. PDFs and pictures share it.

A page records no columns, tables or paragraphs, so they are inferred from its ruled lines and its white space.
"""
