"""The stated limits of a file. docs/files.md lists them."""

MEGABYTE = 1_000_000

FILE_BYTES = 1_000 * MEGABYTE
"""The size of a file, or of what a gzip file or a workbook unpacks to."""

ROWS = 5_000_000
"""Lines of a text file, or objects of a JSON document: both are counted without parsing."""

COLUMNS = 2_000
CELL_CHARACTERS = 1_000_000
ROW_CHARACTERS = 50_000_000
ROW_VALUES = 5_000_000
"""Separators and brackets in a row, since each value takes far more memory than its text."""

NAME_CHARACTERS = 200
"""A bot's, an annotator's or a cluster's name."""

ID_CHARACTERS = 500
NESTING = 32

WORKBOOK_MEMORY = 700 * MEGABYTE
"""What the process that opens a workbook may use."""
