"""The actions that change a project, and what the page says of each."""

from dataclasses import replace

from classlab.figures.text import count
from classlab.make import messages as m
from classlab.make.project import Example, Project, tidy
from classlab.make.tryout import content_of
from classlab.make.undo import Editor
from mlcore.refusal import Refusal


def apply(editor: Editor, action: m.Action) -> str:
    """Make an action's change to the project, if it is one, and give what to say of it."""
    change, project = editor.change, editor.saved.project
    match action:
        case m.RenameProject(name):
            change("", lambda p: replace(p, name=tidy(name, p.name)))
        case m.See(pixels):
            change("", lambda p: replace(p, pixels=pixels))
        case m.AddClass():
            change("the new class", Project.with_class)
        case m.RenameClass(label, name):
            change("the renaming", lambda p: p.with_class_name(label, name))
        case m.DeleteClass(label):
            change("the deletion", lambda p: p.without_class(label))
            return f"“{project.classes.get(label)}” is deleted. Undo brings it back."
        case m.Add(label, contents, recording):
            project.check_room(len(contents))
            if project.kind == "text" and label not in project.classes:  # Its box is empty by now.
                typed = " ".join(f"“{text.decode(errors='replace')}”" for text in contents)
                raise Refusal(f"That class has been deleted, so this was not added: {typed}")
            new = [Example(label, content_of(c, project.kind), recording) for c in contents]
            title = "the recording" if recording else "the addition"
            change(title, lambda p: p.with_examples(new), recording)
        case m.Remove(ids):
            change("the removal", lambda p: p.without(ids))
            return f"Removed {count(len(ids), 'example')}. Undo puts back what was removed."
        case m.Move(ids, label):
            name = change("the move", lambda p: p.moved(ids, label)).classes[label]
            return f"Moved {count(len(ids), 'example')} to “{name}”."
        case m.Undo() if title := editor.undoable:
            if editor.undo():
                return f"Took back {title}."
            return f"Undo left {title} alone, because of what another tab has done since."
        case m.Undo():
            return "There is nothing to take back. A reload, or a restart of the lab, clears Undo."
    return ""
