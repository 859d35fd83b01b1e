"""Finding names, values and personal data."""
