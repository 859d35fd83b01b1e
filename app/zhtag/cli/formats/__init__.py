"""Readers and writers for the commands that tag files. Readers give rows, and writers take batches."""
