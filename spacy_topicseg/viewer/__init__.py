"""One self-contained HTML page that shows a document's topics."""
