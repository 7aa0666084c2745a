"""Rewrite PowerPoint and OpenDocument slides so that each has its title first and its text from the top down."""

import re
from functools import reduce
from typing import Any

from lxml import etree

from .elements import attribute, name_of

UNTITLED = "Untitled slide"
_POINTS = {"": 1 / 12700, "pt": 1, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72}  # in each unit of length
_LENGTH = re.compile(r"(-?\d{1,12}(?:\.\d{1,20})?)(|pt|mm|cm|in)")
_SAME_ROW = 12  # points by which the tops of shapes that stand side by side may differ
_USUAL_SIZE = 1800  # hundredths of a point
_TITLE_LIKE = re.compile(r"(?=.*[^\W\d_]).{1,100}(?<![.。])")  # one short line with a letter, and no sentence
_RUNNING = ("dt", "ftr", "sldNum", "date-time", "footer", "page-number")
_BOXES = ("sp", "frame", "custom-shape", "rect", "ellipse")
_SHAPES = (*_BOXES, "grpSp", "g", "graphicFrame", "pic", "AlternateContent")


def arrange_slide(slide: Any, has_notes: bool) -> None:
    """Order the shapes of an `spTree` or a `page`, and put a title first, unless the slide will give no text.

    Where no placeholder holds a title, it is the first line in the largest type if that looks like one, or `UNTITLED`.
    """
    for group in list(slide.iter("{*}grpSp", "{*}g")):
        _sort_shapes(group)
    shapes = [shape for shape in _sort_shapes(slide) if _text(shape) and _role(shape) not in _RUNNING]
    boxes = [shape for shape in shapes if name_of(shape) in _BOXES and shape.find("{*}table") is None]
    titles = [box for box in boxes if _role(box) in ("title", "ctrTitle")]
    titles += [box for box in sorted(boxes, key=_size, reverse=True)[:1] if _TITLE_LIKE.fullmatch(_text(box))]
    if shapes or has_notes:
        holder, line = _new_title(slide)
        if titles:
            holder.extend(list(titles[0].iter("{*}p")))
        else:
            _nested(holder, *line).text = UNTITLED


def _new_title(slide: Any) -> tuple[Any, list[str]]:
    """Put an empty title first on a slide. Return the element for its lines, and the tags that nest to make a line."""
    own = slide.tag.removesuffix(name_of(slide))  # the namespace
    if name_of(slide) == "page":
        slide.insert(0, frame := slide.makeelement(f"{own}frame"))
        frame.set(own.replace("drawing", "presentation") + "class", "title")
        return _nested(frame, f"{own}text-box"), [own.replace("drawing", "text") + "p"]
    slide.insert(0, shape := slide.makeelement(f"{own}sp"))
    _nested(shape, f"{own}nvSpPr", f"{own}nvPr", f"{own}ph").set("type", "title")
    return _nested(shape, f"{own}txBody"), [own.replace("presentationml", "drawingml") + tag for tag in "prt"]


def _sort_shapes(parent: Any) -> list[Any]:
    """Order and return the shapes by rows, each row from the left. Placeholders that their layout places come first."""
    shapes, row, keys = [shape for shape in parent if name_of(shape) in _SHAPES], -float("inf"), []
    for (top, left), number in sorted((_place(shape), number) for number, shape in enumerate(shapes)):
        row = top if top > row + _SAME_ROW else row
        keys.append((row, left, number))
    parent.extend(shapes := [shapes[number] for *_, number in sorted(keys)])
    return shapes


def _place(shape: Any) -> tuple[float, ...]:
    """Return a shape's top and left edge in points, or zeros if it states none."""
    places = ([_LENGTH.fullmatch(attribute(each, name)) for name in "yx"] for each in shape.iter("{*}*"))
    return next((tuple(float(at[1]) * _POINTS[at[2]] for at in place if at) for place in places if all(place)), (0, 0))


def _role(shape: Any) -> str:
    return attribute(shape.find("*/{*}nvPr/{*}ph"), "type") or attribute(shape, "class")


def _size(shape: Any) -> int:
    sizes = (each.get("sz", "")[:9] for each in shape.iterfind(".//{*}r/{*}rPr"))
    return max((int(size) for size in sizes if size.isdecimal()), default=_USUAL_SIZE)


def _text(shape: Any) -> str:
    return "\n".join("".join(line.itertext()) for line in shape.iter("{*}p")).strip()


def _nested(parent: Any, *tags: str) -> Any:
    """Add a chain of new elements, each inside the one before, and return the innermost."""
    return reduce(etree.SubElement, tags, parent)
