"""Photos and doodles as data: a pretrained network, a picture's row, and why it got its answer."""
