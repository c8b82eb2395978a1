"""The Play page without a browser: painted points go in, and pictures come out."""
