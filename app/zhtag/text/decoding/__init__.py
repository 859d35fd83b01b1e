"""From a head's logits to spans: tag schemes, Viterbi, probabilities and overlaps."""
