"""Reading mode: a plan for one reader, with its prose beside the live picture."""
