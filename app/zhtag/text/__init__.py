"""Texts as the model reads them: folding, units, edges and windows."""
