"""Play: paint points, and watch every model respond."""

from classlab.ui.play import surface

surface.show()
