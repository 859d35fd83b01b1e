"""Model folders, the ONNX session and the tagger."""
