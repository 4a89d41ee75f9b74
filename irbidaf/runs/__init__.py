"""A training run's config, its folder, and the model that it starts from."""
