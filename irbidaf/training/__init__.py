"""Losses, metrics, the optimizer and trainer callbacks."""
