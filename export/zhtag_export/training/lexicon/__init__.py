"""Training the lexicon network, from nothing or on from a model that has one."""
