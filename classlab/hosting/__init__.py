"""The whole lab, served to a class: who is who, students' workspaces, and what the teacher sets."""
