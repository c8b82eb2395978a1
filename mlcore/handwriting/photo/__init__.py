"""Finding the ink in a photo."""
