"""Pure functions from text to arrays, and from scores to spans."""
