"""Routes, schemas, middleware and the page."""
