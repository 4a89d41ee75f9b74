"""From windows to tensors: the dataset reader, tokenizer, indexers and loader."""
