"""What lets the released AllenNLP 2.10.1 run on current libraries."""
