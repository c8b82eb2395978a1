"""What the Draw page needs beyond `mlcore.handwriting`."""
