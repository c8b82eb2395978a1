"""The parts of the Learn page. The lessons themselves are in `classlab.lessons`."""
