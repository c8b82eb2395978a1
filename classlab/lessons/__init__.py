"""The numbers and pictures behind the Learn page. `classlab.ui.lessons` puts them on the screen."""
