"""What the lexicon network in torch and its ONNX graphs must agree on."""

MATCH_SCALE = 2.0
LIMIT = 6.0  # Of a convolution's inputs, so that int8 needs no scale that depends on the batch.
SHUT = -1000.0  # Added to the LSTM's input and forget gates outside a text, which empties its state.
EPSILON = 1e-5
