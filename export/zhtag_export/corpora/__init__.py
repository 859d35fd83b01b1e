"""Reading labelled files, and fetching the public ones."""
