"""Pretrained word vectors, as AllenNLP token embedders."""
