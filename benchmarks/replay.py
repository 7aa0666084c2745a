"""A language model whose replies come from files, for `accuracy.py --llm replay:ask`.

It looks in the folder that the variable REPLIES names. A prompt that has no NAME.reply there is written to NAME.prompt.
Have those answered, and run again until none is missing: some prompts depend on the replies to others.
"""

import atexit
import hashlib
import json
import os
import re
import sys
from pathlib import Path

missing = []


def ask(prompt):
    file = Path(os.environ["REPLIES"], hashlib.sha256(prompt.encode()).hexdigest()[:12])
    if (reply := file.with_suffix(".reply")).exists():
        return reply.read_text("utf-8")
    first = re.search(r"The first topic has the number (\d+)", prompt)
    if first or "cuts" not in missing:  # a prompt for titles is of no use before the cuts are known
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".prompt").write_text(prompt, "utf-8")
    missing.append("cuts" if first else "titles")
    numbers = [first[1]] if first else re.findall(r'^<topic number="(\d+)">', prompt, re.MULTILINE)
    return json.dumps([{"number": int(number), "title": "?", "summary": "?"} for number in numbers])


@atexit.register
def warn():
    if missing:
        print(f"THESE FIGURES ARE VOID: {len(missing)} replies were missing, and stand-ins were used", file=sys.stderr)
