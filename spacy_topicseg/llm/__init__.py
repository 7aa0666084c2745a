"""Topics, titles and summaries from a language model.

The model only chooses among numbered units, so the topics tile the text at exact offsets whatever it answers. `reading`
is the way in. `excerpts` chooses the text to show, `prompts` words the request, and `replies` checks the answer.
"""
