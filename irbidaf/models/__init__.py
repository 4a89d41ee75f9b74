"""The one model, and the ensemble."""
