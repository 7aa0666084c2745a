"""Block rules for markdown-it that read what docs sites add to Markdown: components, admonitions and imports."""

import re

from markdown_it.rules_block import StateBlock, html_block

from .markdown_inline import TAG

_ADMONITION = (
    r"(?:!!!|\?\?\?\+?) ++[a-zA-Z][\w -]*+(?:\".*+)?|===[+!]? ++\".*+|\[\^[\w-]++\]:"  # and MkDocs' tabs and notes
)
_TO_A_BLANK_LINE = r".*+(?:\n[ \t]*+[^\s#`].*+)*+"
_REST_OF_A_FUNCTION = rf"(?:\s*\n(?: ++\S|[}})]){_TO_A_BLANK_LINE})*+"
_IMPORT = rf"import (?:[\w$]++,? )?(?:\* as \w++ |\{{[^{{}}]*+\}} ?)?(?:from )?['\"]{_TO_A_BLANK_LINE}"
_EXPORT = rf"export (?:const \w++ ?=|(?:default )?function\b|\{{){_TO_A_BLANK_LINE}{_REST_OF_A_FUNCTION}"
_DIRECTIVE = re.compile(
    rf"(?:(?P<admonition>{_ADMONITION})|(?P<tags>(?:{TAG}[ \t]*+){{1,9}}+)|{_IMPORT}|{_EXPORT}"
    r"|(?P<opener>:::++ ?[\w{].*+)|:::++|\{(?:[%#:/]|\{[<%]).*\}|%%[ \t]*+\n(?s:.*?)%%)[ \t]*+(?=\n)"
)
_RAW_HTML = re.compile(r"^<[!?]|<(?:pre|code|script|style|textarea|table|h[1-6])(?![\w-])", re.IGNORECASE)
_COMPONENT = re.compile(r"</?[A-Z]")


def raw_html(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """Match a block of HTML as CommonMark does, but only one that holds no Markdown: code, a table or a comment."""
    line = state.src[state.bMarks[first] + state.tShift[first] : state.eMarks[first]]
    return (silent or bool(_RAW_HTML.search(line))) and html_block(state, first, stop, silent)


def directive(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """Match lines that are not prose, such as tags alone, and parse what is indented under them as Markdown.

    As for any rule, `first` and `stop` are line numbers, and `silent` only asks whether the line ends a paragraph.
    """
    start = state.bMarks[first] + state.tShift[first]
    if silent and state.src.startswith(("import", "export"), start):
        return False
    found = _DIRECTIVE.match(state.src, start, state.eMarks[stop - 1] + 1)
    if not found or state.is_code_block(first) or (found["tags"] and _RAW_HTML.search(found[0])):
        return False
    is_html = bool(found["tags"]) and not _COMPONENT.match(found[0])
    if silent:
        return not is_html
    state.line = first + found[0].count("\n") + 1
    opens_tag = bool(found["tags"]) and "</" not in found[0] and not found[0].rstrip().endswith("/>")
    token = state.push("directive_open", "", 1)
    token.map = [first, state.line]
    token.meta["opens"] = (opens_tag and not is_html) or found["admonition"] or found["opener"]
    # After HTML and a blank line, an indent still means code.
    if found["admonition"] or (opens_tag and not (is_html and state.isEmpty(state.line))):
        outer = state.blkIndent
        while (line := state.skipEmptyLines(state.line)) < stop and state.sCount[line] > state.sCount[first]:
            state.blkIndent = state.sCount[line]
            state.md.block.tokenize(state, line, stop)
        state.blkIndent = outer
    state.push("directive_close", "", -1)
    return True
