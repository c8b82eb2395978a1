"""A class that draws digits on its phones. docs/classroom.md describes it.

A request passes `server` (connections), `routes` (HTTP) and `gate` (the code and the rates) on its
way to the `room`, which keeps each `drawing`. `league`, `learning` and `keeping` read the room.
"""
