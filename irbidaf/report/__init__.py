"""The HTML report: what a model gets right and wrong, and what happens inside it."""
