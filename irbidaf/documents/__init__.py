"""Documents as people keep them, their passages, and the index. No torch, no AllenNLP."""
