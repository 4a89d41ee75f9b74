"""From files to windows of words. Plain Python and NumPy: no torch, no AllenNLP."""
