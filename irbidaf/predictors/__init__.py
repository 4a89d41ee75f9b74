"""The AllenNLP predictor, and what AllenNLP's interpreters need of it."""
