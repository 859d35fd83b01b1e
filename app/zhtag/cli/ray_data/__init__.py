"""What `zhtag corpus` runs on Ray Data. It needs the `ray` extra."""
