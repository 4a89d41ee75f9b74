"""The reader, and answering from an export. No torch, no AllenNLP."""
