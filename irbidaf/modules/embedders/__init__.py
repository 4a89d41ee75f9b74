"""Frozen word vectors, as AllenNLP token embedders."""
