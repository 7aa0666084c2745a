"""The most that the readers take. All are far above what real documents need."""

MAX_BYTES = 256 * 2**20  # of a file, or of one line of JSON Lines
MAX_HTML_BYTES = 32 * 2**20
MAX_UNPACKED_BYTES = 128 * 2**20  # of the text parts of a Word file
MAX_MARKDOWN_DEPTH = 100  # a quote counts one level, a list two
MAX_HTML_DEPTH = 2048  # set by libxml2
