"""Make: your own classifier, from a camera, doodles or words."""

from classlab.ui.make import surface

surface.show()
