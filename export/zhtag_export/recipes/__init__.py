"""What a run should do: the schema, and the bundled recipes."""
