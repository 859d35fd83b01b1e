"""One reader for each format: lines in, sentences out. `reader.FORMATS` names them."""
