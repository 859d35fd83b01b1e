"""The words that say what a text is about."""
