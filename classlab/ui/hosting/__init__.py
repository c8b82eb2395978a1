"""The parts of the pages for a served lab, and for moving a workspace."""
