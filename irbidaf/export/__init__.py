"""Writes a trained model as an export, whose network is ONNX."""
