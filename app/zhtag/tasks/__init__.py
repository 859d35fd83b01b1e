"""One file or folder for each thing that a caller can ask: its options, and its steps."""
