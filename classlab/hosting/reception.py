"""Everyone but the owner at home: who is let through, and the door's own routes."""

import re
from collections.abc import Awaitable, Callable
from secrets import compare_digest
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from classlab.classroom.gate import new_code, tidy_code
from classlab.hosting import answers, challenges, codes, cookies, lab, starts
from classlab.hosting.arriving import Uploads
from classlab.hosting.people import OWNER, Person
from classlab.hosting.site import Site
from mlcore.refusal import Refusal

MOST_FORM_BYTES, MOST_LINK_BYTES = 16_000, 1_000_000
MEBIBYTE = 2**20  # What the upload box calls a megabyte.
UPLOAD = re.compile(r"_stcore/upload_file/(?P<tab>[^/]+)/")
OTHER_ORIGIN = (
    "Classifier Lab refused this, because it came from a page at another address than its own. "
    "If a proxy stands in front, it must pass on the Host header, "
    "as docs/reference/school-server.md shows."
)
CLOSED = "The lab is closed just now. Your work is kept, and will be here when it opens again."
Route = Callable[[Request, Person | None], Awaitable[ASGIApp]]


class Reception:
    """Used from the server's event loop alone."""

    def __init__(self, site: Site) -> None:
        self.site, self.lab, self._guesses = site, lab.current(), codes.Guesses()
        self._uploads = Uploads(site.uploaded)
        self._routes: dict[tuple[str, str], Route] = {
            ("GET", "join"): self._join,
            ("POST", "join"): self._join,
            ("GET", "teacher"): self._teacher,
            ("POST", "leave"): self._leave,
            ("GET", "start"): self._start,
            ("POST", "send"): self._send,
            ("GET", "pulse"): self._pulse,
        }

    def other_origin(self, request: HTTPConnection) -> ASGIApp:
        if request.headers.get("sec-fetch-dest") == "script" or request.url.path.endswith(".js"):
            return answers.refusal_as_script(OTHER_ORIGIN)
        return answers.refusal(request, OTHER_ORIGIN)

    def handler(
        self, request: HTTPConnection, path: str, at_home: bool, passing: Callable[..., ASGIApp]
    ) -> ASGIApp:
        """What answers this request. `passing(person, cookie)` is Streamlit."""
        route = self._routes.get((request.scope.get("method", ""), path.partition("/")[0]))

        async def handle(scope: Scope, receive: Receive, send: Send) -> None:
            try:
                person = OWNER if at_home else cookies.holder(self.lab, request)
                if route:
                    answer = await route(Request(scope, receive), person)
                else:
                    answer = self._let_through(request, path, person, passing)
            except Refusal as refusal:
                back = self.site.base if route else ""
                answer = answers.refusal(request, str(refusal), back=back)
            await answer(scope, receive, send)

        return handle

    def _let_through(
        self,
        request: HTTPConnection,
        path: str,
        person: Person | None,
        passing: Callable[..., ASGIApp],
    ) -> ASGIApp:
        if person == OWNER:
            return passing(person)
        if not self.site.has_class:
            if person:
                raise Refusal(CLOSED)
            person = cookies.guest(self.lab, request)
        elif not person:
            if "." in path or path.startswith(("_stcore", "media")):
                raise Refusal("Join the lab first.")
            return self._join_page(f"{path}?{request.url.query}".rstrip("?"))
        if path.startswith("_stcore/metrics"):
            raise Refusal("Only the teacher can see this.")
        megabytes = self.lab.roster_of(person).limits().megabytes
        if int(request.headers.get("content-length", 0)) > (megabytes + 1) * MEBIBYTE:
            return answers.refusal(request, f"An upload may take up to {megabytes:,} MB.", 413)
        if request.scope.get("method") == "PUT" and (upload := UPLOAD.match(path)):
            return self._counted(request, passing(person), person, upload["tab"], megabytes)
        if not person.key and answers.wants_page(request):
            key = new_code(codes.KEY_LENGTH)
            return passing(person, cookies.setting(self.lab, request, "guest", key))
        return passing(person)

    def _counted(
        self, request: HTTPConnection, app: ASGIApp, person: Person, tab: str, megabytes: int
    ) -> ASGIApp:
        """An upload, which counts towards all that this person holds."""
        quota = (megabytes + 1) * MEBIBYTE
        size = int(request.headers.get("content-length", quota))

        async def counted(scope: Scope, receive: Receive, send: Send) -> None:
            try:
                with self._uploads.arriving(person.id if person.key else tab, tab, size, quota):
                    await app(scope, receive, send)
            except Refusal as refusal:
                await answers.refusal(request, str(refusal), 413)(scope, receive, send)

        return counted

    def _join_page(self, onward: str, problem: str = "", status: int = 200) -> ASGIApp:
        return answers.join_page(self.site.base, self.lab.terms().limits, onward, problem, status)

    async def _join(self, request: Request, person: Person | None) -> ASGIApp:
        """By the link, by the class's code, or by a student's own key."""
        if not self.site.has_class:
            raise Refusal(CLOSED)
        given = dict(parse_qsl(await _text(request, MOST_FORM_BYTES) or request.url.query))
        typed = given.get("code") or request.url.path.partition("/join")[2].strip("/")
        onward = given.get("onward", "")
        onward = onward if re.fullmatch(r"[a-z]*(\?[!-~]*)?", onward) else ""
        if person and request.method == "GET":
            return answers.onward_to(self.site.base)
        if not typed.strip():
            return self._join_page(onward)
        try:
            student, new = await self._student_for(request, typed, person)
        except Refusal as refusal:
            return self._join_page(onward, str(refusal), 403)
        if new and not onward and starts.current(self.lab):
            onward = "start"
        cookie = cookies.setting(self.lab, request, "student", student.key)
        return answers.onward_to(self.site.base + onward, cookie)

    async def _student_for(
        self, request: Request, typed: str, known: Person | None
    ) -> tuple[Person, bool]:
        """Whom this text lets in, and whether they are new. The browser may be `known` already."""
        if not compare_digest(typed.encode(), self.lab.invitation().encode()):
            await self._guesses.take_turn(request.client.host if request.client else "")
            returning = Person("student", code := tidy_code(typed))
            if codes.is_key(code):
                if self.lab.students.attend(returning.id):
                    return returning, False
                raise Refusal("No workspace has that key. It may have expired, or been removed.")
            if not compare_digest(code.encode(), self.lab.terms().code.encode()):
                raise Refusal("That is not this class's code. Check the one on the screen.")
        if known and known.role == "student":  # A new key would take the place of their only one.
            return known, False
        return await run_in_threadpool(self.lab.enrol), True

    async def _teacher(self, request: Request, person: Person | None) -> ASGIApp:
        """Keep the key of the teacher's link in a cookie."""
        given = request.query_params.get("key", "")
        if not (self.lab.exists and self.lab.is_teacher_key(given)):
            raise Refusal("This is not the teacher's link, which is printed where the lab started.")
        cookie = cookies.setting(self.lab, request, "owner", self.lab.teacher_key())
        return answers.onward_to(self.site.base + "class" * self.site.has_class, cookie)

    async def _leave(self, request: Request, person: Person | None) -> ASGIApp:
        gone = [cookies.setting(self.lab, request, role, "") for role in ("student", "owner")]
        return answers.onward_to(self.site.base, *gone)

    async def _start(self, request: Request, person: Person | None) -> ASGIApp:
        link = ""
        if self.site.has_class and person and person.role == "student":
            link = await run_in_threadpool(starts.take, self.lab, person)
        return answers.opening(self.site.base + link)

    async def _send(self, request: Request, person: Person | None) -> ASGIApp:
        if person != OWNER or not self.site.has_class:
            raise Refusal("Only the teacher of an open lab can send a starting point.")
        query, _, fragment = (await _text(request, MOST_LINK_BYTES)).partition("#")
        link = request.query_params.get("page", ""), dict(parse_qsl(query)), fragment
        start = await run_in_threadpool(starts.send, self.lab, *link)
        return PlainTextResponse(f"Sent to everyone: {start.title}. {start.caution}".strip())

    async def _pulse(self, request: Request, person: Person | None) -> ASGIApp:
        """What an open page asks every few seconds: whose browser it now is, and what is new."""
        pulse: dict[str, object] = {"who": person.id if person else "", "open": self.site.has_class}
        if person and person.role == "student":
            seat, start = self.lab.students.seat(person.id), starts.current(self.lab)
            if seat and start and seat.started != start.sent:
                pulse["start"] = {"id": start.sent, "title": start.title}
            if (challenge := challenges.current(self.lab)) and not challenge.ended:
                pulse["challenge"] = {"id": challenge.began, "title": challenge.name}
        return JSONResponse(pulse, headers=answers.HEADERS)


async def _text(request: Request, most: int) -> str:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > most:
            raise Refusal("That is too long to send.")
    return body.decode(errors="replace")
