"""Replacing personal data, and putting it back."""
