"""Stored models: exporting them, and answering from an export without torch."""
