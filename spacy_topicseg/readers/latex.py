"""Find the headings, code and markup of LaTeX. No macro is expanded, and no other file is read."""

import re
from dataclasses import replace

from ..core.document import Block, Document, Range, merge_ranges, without_markup
from .source_text import BRACES, flattened, with_paragraphs

_HEADINGS = ["title", "part", "chapter", "section", "subsection", "subsubsection", "frametitle", "paragraph"]
_OPTION = r"\[[^\[\]]*+\]"
_OF_CODE = "[vV]erbatim|lstlisting|minted|alltt|algorithmic|tikzpicture|tabular[xy]?|longtable|thebibliography"
_OF_MATH = "equation|align|alignat|eqnarray|gather|multline|displaymath"
_SWITCH = r"(?i:(?:bf|it|em|sc|sf|tt|rm)(?:series|shape|family)?|large|huge|small|centering|protect|newline|q?quad)\b"
# The commands whose arguments are not prose.
_UNSEEN = (
    r"begin|end|label|[a-zA-Z]{0,5}ref|[a-z]{0,5}cite[a-z]*+|url|index|input|include(?:graphics)?|bibliography\w*+"
    r"|[vh]space|set[a-z]++|usepackage|author|thanks|(?:re)?new[a-z]++(?:\\\w++)?|def\\[\w@]++[#\d]*+"
)
_PART = re.compile(
    rf"\\(?P<rank>{'|'.join(_HEADINGS)})\*? *+(?:{_OPTION})?\s*+(?P<heading>{BRACES})"
    rf"|(?P<code>\\begin\{{(?P<name>(?:{_OF_CODE})\*?)\}}(?s:.*?)(?:\\end\{{(?P=name)\}}|\Z))"
    r"|(?P<body>\\begin\{document\})|(?P<kept>\$[^$\n]++\$|\\verb(?P<edge>[|+!]).*?(?:(?P=edge)|(?=\n)|\Z))"
    rf"|(?:\\begin\{{(?:{_OF_MATH})\*?\}}|\\\[|\$\$)(?s:.*?)(?:\\end\{{(?:{_OF_MATH})\*?\}}|\\\]|\$\$|\n *+\n|\Z)"
    r"|\\begin\{comment\}(?s:.*?)(?:\\end\{comment\}|\Z)|\\end\{document\}(?s:.*+)|%.*+"
    rf"|\\href{BRACES}|\\(?:{_UNSEEN})\*?(?:{_OPTION}|{BRACES})++"
    rf"|\\(?!{_SWITCH})(?P<macro>[a-zA-Z]++)(?![\[*]|\{{[^}}])|\\[a-zA-Z@]++\*?|\\(?P<escaped>[%$&#_{{}}])|\\\\(?:{_OPTION})?|\\\S?|[{{}}]"
)


def parse_latex(text: str, id: str = "") -> Document:
    """Find the layout of LaTeX. The preamble, comments, commands and displayed formulas are markup."""
    flat, blocks, markup, at = flattened(text), list[Block](), list[Range](), 0
    while found := _PART.search(flat, at):
        (start, at), kind = found.span(), found.lastgroup
        in_heading = bool(blocks) and start < blocks[-1].end
        if in_heading and kind in ("heading", "code", "body"):
            markup.append((start, at))
        elif kind == "heading":
            blocks.append(Block(start, at, "heading", _HEADINGS.index(found["rank"]) + 1))
            markup.append((start, at := found.start("heading")))
        elif kind == "code":
            blocks.append(Block(start, start + len(found[0].rstrip()), "code"))
        elif kind == "body":
            blocks = [block for block in blocks[-1:] if block.level == 1]
            markup += [(0, blocks[0].start), (blocks[0].end, at)] if blocks else [(0, at)]
        elif kind != "kept":  # in a heading, a macro such as \LaTeX stands for its name
            markup.append((start, start + 1 if kind == "escaped" or (kind and in_heading) else at))
    ranks = sorted({0, *(block.level for block in blocks)})
    levelled = [block._replace(level=min(ranks.index(block.level), 6)) for block in blocks]
    document = Document(text, id, tuple(with_paragraphs(flat, levelled, r"\\item\b")), markup=merge_ranges(markup))
    return replace(document, title=next((without_markup(document, each[:2]) for each in blocks if each.level == 1), ""))
