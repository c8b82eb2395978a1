"""The numbers and pictures behind the Learn page. `classlab.ui.learn` puts them on the screen."""
