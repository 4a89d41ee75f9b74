"""Seq2SeqEncoders, for our slots and for any other AllenNLP model."""
