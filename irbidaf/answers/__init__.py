"""From logits to scored answers. Plain Python and NumPy: no torch, no AllenNLP."""
