"""A class that draws on its phones. docs/classroom.md describes it.

A request passes `server` (connections), `routes` (HTTP) and `gate` (the code and the rates) on its
way to the `intake`, which answers drawings in batches. The `room` keeps each `submission`, and the
`state` that the `teacher` has decided.
`league`, `suspects`, `learning` and `datasets` read the room, and find their `models` by id.
With `prompts` in place of the digits, `live` models learn from the `doodles`, in `folds`.
"""
