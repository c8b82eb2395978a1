"""One reader for each format of file. `formats.py` chooses among them."""
