"""From an example to windows of words. Plain Python and NumPy: no torch, no AllenNLP."""
