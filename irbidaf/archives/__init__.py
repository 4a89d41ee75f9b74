"""AllenNLP archives: loading them, answering from them, and packing an ensemble."""
