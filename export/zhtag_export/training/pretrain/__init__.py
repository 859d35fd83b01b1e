"""Adapting an encoder to raw text."""
