"""The `zhtag` command."""
