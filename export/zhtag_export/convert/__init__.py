"""From a network to ONNX graphs and a model folder."""
