"""Files of questions and of predictions. Plain Python: no torch, no AllenNLP."""
