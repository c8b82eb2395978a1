"""The cookies that hold people's keys. No script can read them, and no link holds them."""

from starlette.requests import HTTPConnection

from classlab.hosting import codes
from classlab.hosting.lab import Lab
from classlab.hosting.people import OWNER, Person, Role

LIFETIME = 400 * 24 * 3600  # The longest that Chrome allows. The roster decides what expires.


def _name(lab: Lab, role: Role) -> str:
    return "classlab_guest" if role == "guest" else f"classlab_{role}_{lab.terms().id}"


def holder(lab: Lab, request: HTTPConnection) -> Person | None:
    """The teacher or the student whose key the browser has."""
    if not lab.exists:
        return None
    if (key := request.cookies.get(_name(lab, "owner"))) and lab.is_teacher_key(key):
        return OWNER
    student = Person("student", request.cookies.get(_name(lab, "student"), ""))
    return student if codes.is_key(student.key) and lab.students.attend(student.id) else None


def guest(lab: Lab, request: HTTPConnection) -> Person:
    key = request.cookies.get(_name(lab, "guest"), "")
    return Person("guest", key if codes.is_key(key) else "")


def setting(lab: Lab, request: HTTPConnection, role: Role, key: str) -> str:
    """The Set-Cookie header that gives a browser this key, or takes it away if it is ""."""
    https = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
    terms = f"Max-Age={LIFETIME if key else 0}; Path=/; HttpOnly; SameSite=Lax"
    return f"{_name(lab, role)}={key}; {terms}{'; Secure' * https}"
