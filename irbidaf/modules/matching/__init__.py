"""The `word_matching` slot: what each word has in common with the other text."""
