"""The AllenNLP predictor."""
