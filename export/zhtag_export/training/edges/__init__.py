"""Training the edge networks, with the lexicon network as their teacher."""
