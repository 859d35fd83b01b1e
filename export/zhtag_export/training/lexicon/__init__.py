"""Training the lexicon network from nothing."""
