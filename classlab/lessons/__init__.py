"""The lessons of the Learn page, as pure functions. `classlab.ui.learn` puts them on the screen."""
