"""Extractive question answering with IR-BiDAF."""

# A .pth file imports this package whenever Python starts, so it imports nothing itself.
__version__ = "0.1.0"
