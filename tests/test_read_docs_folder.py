"""What lies in a docs folder: Markdown as sites write it, notebooks, reStructuredText, LaTeX, code and logs."""

import json

import pytest

from spacy_topicseg import TopicsegError, chunk, read, read_all, segment
from spacy_topicseg.core.document import without_markup

LINE_ENDS = pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])


@pytest.fixture
def saved(tmp_path):
    def save_and_read(name, text, line_end="\n"):
        (tmp_path / name).write_text(text, "utf-8", newline=line_end)
        return read(tmp_path / name)

    return save_and_read


def shown(document):
    """Each block that has more than markup, as its heading level or kind, and its text."""
    found = ((block.level or block.kind, without_markup(document, block[:2])) for block in document.blocks)
    return [(kind, text) for kind, text in found if text]


MDX = """import Tabs from '@theme/Tabs';
import {
  Card,
} from './card';

export function Badge({ text }) {
  const size = 2;

  return text;
}

Pumps lift water.

<Tabs values={[{ label: 'a > b' }]}
  onChange={() => go()}>
<Tab>
```python
pump()

# Not a heading
```
</Tab>
</Tabs>

<Steps>
    <Step title="Prime">
        Fill the pump
        with water.
        ```sh
        prime
        ```
    </Step>
</Steps>

<details><summary>More</summary>
## Frost
Drain it. {/* say how */}
</details>

:::tip Winter
Store it dry.
:::
"""


@LINE_ENDS
def test_markdown_inside_components_is_read(saved, line_end):
    assert shown(saved("a.mdx", MDX, line_end)) == [
        ("paragraph", "Pumps lift water."),
        ("code", "pump() # Not a heading"),
        ("paragraph", "Fill the pump with water."),
        ("code", "prime"),
        ("paragraph", "More"),
        (2, "Frost"),
        ("paragraph", "Drain it."),
        ("paragraph", "Store it dry."),
    ]


@pytest.mark.parametrize("opener", ['!!! note "Frost"', "???+ tip", '=== "Linux"', "[^1]:"])
@pytest.mark.parametrize("indent", ["    ", "\t"])
def test_indented_prose_is_prose_and_stays_with_its_opener(saved, opener, indent):
    text = (
        f"Pumps.\n\n{opener}\n\n{indent}Drain it\n{indent}in autumn.\n\n{indent}    drain --all\n\nEnd.\n\n    code\n"
    )
    document = saved("a.md", text)
    kinds = ["paragraph", "paragraph", "code", "paragraph", "code"]
    assert shown(document) == list(
        zip(kinds, ["Pumps.", "Drain it in autumn.", "drain --all", "End.", "code"], strict=True)
    )
    assert document.blocks[1].start == text.index(opener)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Setup[[setup]]", "Setup"),
        ("# First steps [[first-steps]]", "First steps"),
        ("# 소개 [[introduction]]", "소개"),
        ("# Phases of the [[moon]]", "Phases of the moon"),
        ("# [[Pump (tool)|Pumps]] and ==wells==", "Pumps and wells"),
        ("> [!tip]- Dig ![[well.png|90]] deep. %% check %% ^a1", "Dig deep."),
        ("%%\nA draft.\n\n# Later\n%%\nDig.", "Dig."),
        ("If a==1 and b==2, take [[1, 2], [3]] or [[4]](u).", "If a==1 and b==2, take [[1, 2], [3]] or [4]."),
        ("export prices fell", "export prices fell"),
    ],
)
def test_links_anchors_and_comments(saved, text, expected):
    assert [text for _, text in shown(saved("a.md", text))] == [expected]


def test_components_count_towards_the_limit_of_nesting(saved):
    with pytest.raises(TopicsegError, match="nested more than 100"):
        saved("a.mdx", "".join(f"{' ' * depth}<Box>\n" for depth in range(300)))


CELLS = [
    {"cell_type": "markdown", "source": ["# Wells\n", "Dig. ![](data:image/png;base64,AAAA)\n", "```\n", "open"]},
    {"cell_type": "code", "source": "# Not a heading\ndig()", "outputs": [{"text": ["12 m"]}]},
    {"cell_type": "code", "source": []},
    {"cell_type": "markdown", "source": "## Pumps"},
]


@pytest.mark.parametrize(("name", "indent"), [("a.ipynb", 1), ("a.IPYNB", None), ("a", 1)])
def test_a_notebook_is_its_cells(saved, name, indent):
    document = saved(name, json.dumps({"cells": CELLS, "nbformat": 4}, indent=indent))
    assert shown(document) == [
        (1, "Wells"),
        ("paragraph", "Dig."),
        ("code", "open"),
        ("code", "# Not a heading dig()"),
        (2, "Pumps"),
    ]
    assert "AAAA" not in document.text
    assert document.id.endswith(name)


def test_old_and_damaged_notebooks(saved):
    cells = [{"cell_type": "heading", "level": 2, "source": ["Wells"]}, {"cell_type": "code", "input": ["dig()"]}]
    old = saved("a.ipynb", json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}))
    assert shown(old) == [(2, "Wells"), ("code", "dig()")]
    with pytest.raises(TopicsegError, match="notebook is damaged"):
        saved("a.ipynb", '{"nbformat": 4, "cells": [7]}')


RST = """.. _top:

=======
 Wells
=======

.. include:: secret.txt

.. A comment
   of two lines.

The :class:`~Pump` and ``dig``
==============================

See `the map <https://example.org>`_ **first**::

    Not a heading
    -------------

- Dig
  deep.
- Line it.

.. warning::

   Walls can
   fall.

Depth
~~~~~

.. code-block:: python

   dig()

   line()

===== =====
Sand  Clay
===== =====

Water
=====
"""


@LINE_ENDS
@pytest.mark.parametrize("name", ["a.rst", "a.txt"])
def test_restructured_text(saved, tmp_path, name, line_end):
    (tmp_path / "secret.txt").write_text("Secret")
    document = saved(name, RST, line_end)
    assert document.text == RST.replace("\n", line_end)
    assert shown(document) == [
        (1, "Wells"),
        (2, "The Pump and dig"),
        ("paragraph", "See the map first::"),
        ("code", "Not a heading -------------"),
        ("item", "- Dig deep."),
        ("item", "- Line it."),
        ("paragraph", "Walls can fall."),
        (3, "Depth"),
        ("code", ".. code-block:: python dig() line()"),
        ("code", "===== ===== Sand Clay ===== ====="),
        (2, "Water"),
    ]
    assert RST.index(".. warning") in [block.start for block in saved(name, RST).blocks]


LATEX = r"""\documentclass[a4paper]{article}
\newcommand{\be}{\begin{equation}}
\title{Wells \& \emph{pumps}\thanks{To all.}}
\begin{document}
\input{secret}
\section*[Short]{Digging in
  \textbf{clay}}\label{dig}
About 5\% fail\cite[p.~2]{a}. % \section{Old}
\begin{equation} x = 1 \end{equation}
\begin{itemize}
\item Dig.
\item Line.
\end{itemize}
\subsubsection{Plans in \LaTeX{} and $\pi$}
\begin{verbatim}
\section{Shown}

50%
\end{verbatim}
\end{document}
\section{Cut}
"""


@LINE_ENDS
@pytest.mark.parametrize("name", ["a.tex", "a"])
def test_latex(saved, tmp_path, name, line_end):
    (tmp_path / "secret.tex").write_text("Secret")
    document = saved(name, LATEX, line_end)
    assert (document.text, document.title) == (LATEX.replace("\n", line_end), "Wells & pumps")
    assert shown(document) == [
        (1, "Wells & pumps"),
        (2, "Digging in clay"),
        ("paragraph", "About 5% fail."),
        ("item", "Dig."),
        ("item", "Line."),
        (3, r"Plans in LaTeX and $\pi$"),
        ("code", r"\begin{verbatim} \section{Shown} 50% \end{verbatim}"),
    ]


METHOD = '    def dig_{0}(self):\n        """Dig a well. Line it with stone, and stop."""\n        return dig({0})\n\n'
CODE = "#!/usr/bin/env python\n# Wells\n\nimport os\nfrom soil import (\n    clay,\n)\n\nclass Well:\n"
CODE += "".join(map(METHOD.format, range(9)))
LOG = "".join(f"2024-05-01 10:00:0{n} ERROR The pump stopped. It was dry.\n\tat Pump.run\n" for n in range(9))


@LINE_ENDS
@pytest.mark.parametrize(("name", "text"), [("a.py", CODE), ("a", CODE), ("a.log", LOG)], ids=["py", "script", "log"])
def test_listings_are_cut_at_line_ends(saved, name, text, line_end):
    document = saved(name, text, line_end)
    chunks = chunk(document, 90)
    assert {block.kind for block in document.blocks} == {"code"}
    assert len(chunks) > 8
    assert all(document.text[each.start] in "\r\n" or document.text[each.start - 1] in "\r\n" for each in chunks[1:])


def test_imports_and_times_give_no_title(saved):
    code = saved("a.py", "import os\nfrom soil import (\n    clay,\n)\n\ndef dig(depth):\n    return depth\n")
    assert segment(code)[0].title == "Dig"
    assert segment(saved("a.log", LOG))[0].title.startswith("ERROR The pump")


@pytest.mark.parametrize("name", ["README.pl", "voyage.log", "notes.txt"])
def test_prose_is_not_a_listing(saved, name):
    text = "We left at dawn (in fog); the sea was calm.\n\nBy noon the wind rose.\n\nWe made port on 3 May.\n"
    assert [block.kind for block in saved(name, text).blocks] == ["paragraph"] * 3


@pytest.mark.parametrize(
    "start", [b"ID3\4", b"\xff\xfb\x90", b"RIFF\1\1\0\0WAVE", b"\0\0\0 ftypM4A ", b"OggS", b"fLaC", b"\x1aE\xdf\xa3"]
)
def test_a_recording_is_named_with_what_to_do(tmp_path, start):
    (tmp_path / "a").write_bytes(start + bytes(range(256)))
    with pytest.raises(TopicsegError, match="audio or video, not text: make captions"):
        read(tmp_path / "a")


def test_text_that_starts_like_a_recording_is_read(saved):
    assert saved("a", "ID3 tags name a song.").text == "ID3 tags name a song."


def test_outlooks_messages_are_named_and_the_folder_is_still_read(tmp_path):
    start, errors = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504), []
    (tmp_path / "a.MSG").write_bytes(start)
    (tmp_path / "b").write_bytes(start + "__substg1.0_0037001F".encode("utf-16-le"))
    (tmp_path / "c.ipynb").write_text(json.dumps({"cells": CELLS, "nbformat": 4}))
    assert len(list(read_all(tmp_path, on_error=errors.append))) == 1
    assert ["Outlook's own format: save it as .eml" in str(error) for error in errors] == [True, True]
