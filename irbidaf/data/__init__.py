"""From windows to tensors: the dataset reader, training rows, indexers and the loader."""
