"""The parts that fill the model's slots."""
