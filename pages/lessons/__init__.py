"""One folder a page, holding all that belongs to that page alone."""
