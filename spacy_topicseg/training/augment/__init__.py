"""More kinds of training document, made from the ones at hand."""
