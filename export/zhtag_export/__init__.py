"""Training, evaluation and conversion to ONNX."""
