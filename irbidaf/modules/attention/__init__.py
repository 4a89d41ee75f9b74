"""The `attention` slot: how the passage reads the question."""
