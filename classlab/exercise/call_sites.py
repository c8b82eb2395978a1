"""Read, without running it, how a student's script calls a function."""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from classlab.exercise.conventions import Candidate
from classlab.exercise.work import Work

LOOPS = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp)
REMEMBERED = 4096  # Pieces of a script, each of which is read again for every function.


@dataclass
class CallSite:
    """One call in the script, as text."""

    origins: dict[str, str]  # For each role, all the code that its argument was made by.
    in_loop: bool
    shifted: bool  # Whether 1 is added to its result, or taken from what that is compared with.
    script: str  # The top-level code around it.


def call_sites(work: Work, candidate: Candidate, checked: Collection[str]) -> list[CallSite]:
    """Its calls from top-level code, and from functions other than the `checked` ones."""
    helpers = {
        node.name: node
        for script in work.scripts
        for node in script.body
        if isinstance(node, ast.FunctionDef) and node.name not in checked
    }
    roles = {name: "y" for name, role in candidate.roles.items() if role == "y"}
    roles |= candidate.bindings[0]
    sites = []
    for script in work.scripts:
        top = list(flattened(script.body))
        scopes = [(top, 0, set[str]())] + [
            ([*top, *flattened(node.body)], len(top), {a.arg for a in node.args.args})
            for node in script.body
            if node in helpers.values() and isinstance(node, ast.FunctionDef)
        ]
        for statements, start, unknown in scopes:
            for at in range(start, len(statements)):
                for call in calls_to(candidate.name.rpartition(".")[2], statements[at]):
                    given = dict(zip(candidate.parameters, call.args, strict=False))
                    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
                    origins = {
                        role: _origin(given[name], statements[:at], helpers, unknown)
                        for name, role in roles.items()
                        if name in given
                    }
                    loops = [node for node in _nodes(statements[at]) if isinstance(node, LOOPS)]
                    shifted = is_shifted(call, statements[at:])
                    text = "\n".join(map(_text, statements))
                    sites.append(CallSite(origins, bool(loops), shifted, text))
    return sites


def is_shifted(call: ast.Call, statements: list[ast.stmt]) -> bool:
    nodes = [node for statement in statements for node in _nodes(statement)]
    holders = [n for n in nodes if isinstance(n, ast.Assign) and call in _nodes(n)]
    results = {name for holder in holders for name in _written(holder)}

    def has_result(node: ast.AST) -> bool:
        return call in _nodes(node) or bool(results & _names(node))

    def moves_by_one(node: ast.AST) -> bool:
        moves = isinstance(getattr(node, "op", None), ast.Add | ast.Sub)
        return moves and any(getattr(n, "value", 0) == 1 for n in ast.iter_child_nodes(node))

    places = [n for n in nodes if isinstance(n, ast.Compare) or moves_by_one(n)]
    return any(has_result(n) and any(map(moves_by_one, _nodes(n))) for n in places)


def flattened(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.If | ast.With | ast.Try):
            yield from flattened([*statement.body, *getattr(statement, "orelse", [])])
        elif not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement


def called(call: ast.Call) -> str:
    """The function's name, without its module's."""
    return getattr(call.func, "attr", getattr(call.func, "id", ""))


@lru_cache(maxsize=REMEMBERED)
def _nodes(code: ast.AST) -> tuple[ast.AST, ...]:
    return tuple(ast.walk(code))


_text = lru_cache(maxsize=REMEMBERED)(ast.unparse)


def calls_to(name: str, statement: ast.stmt) -> list[ast.Call]:
    return [n for n in _nodes(statement) if isinstance(n, ast.Call) and called(n) == name]


def _names(node: ast.AST) -> set[str]:
    return {inner.id for inner in _nodes(node) if isinstance(inner, ast.Name)}


@lru_cache(maxsize=REMEMBERED)
def _written(statement: ast.stmt) -> set[str]:
    """The variables that it assigns, or changes in place."""
    changed = [n for n in _nodes(statement) if isinstance(getattr(n, "ctx", None), ast.Store)]
    in_place = [
        call.args[0]
        for name in ("place", "put", "putmask")
        for call in calls_to(name, statement)
        if call.args
    ]
    roots = [getattr(node, "value", node) for node in (*changed, *in_place)]
    names = {name for root in roots for name in _names(root)} | changed_in_place(statement)
    return names - _private(statement)


def changed_in_place(statement: ast.stmt) -> set[str]:
    """The arrays that it stores into, and the lists that it appends to."""
    items = [n for n in _nodes(statement) if isinstance(n, ast.Subscript)]
    stored = [item for item in items if isinstance(item.ctx, ast.Store)]
    methods = [call.func for call in calls_to("append", statement) if len(call.args) == 1]
    return {ast.unparse(getattr(node, "value", node)) for node in (*stored, *methods)}


def _private(statement: ast.stmt) -> set[str]:
    """The variables of an assignment's comprehensions, which exist only inside them."""
    inside = _nodes(statement) if isinstance(statement, ast.Assign) else ()
    return {name for n in inside if isinstance(n, ast.comprehension) for name in _names(n.target)}


def _origin(
    argument: ast.expr,
    before: list[ast.stmt],
    helpers: dict[str, ast.FunctionDef],
    unknown: set[str],
) -> str:
    """The argument and the statements that lead to it. Empty if it comes from a parameter."""
    steps, wanted = leading_to(argument, before)
    found = [argument, *steps]
    return "" if wanted & unknown else "\n".join(map(_text, found + helpers_of(found, helpers)))


def leading_to(value: ast.expr, before: list[ast.stmt]) -> tuple[list[ast.stmt], set[str]]:
    """The statements that the value depends on, last first, and the names that they take."""
    wanted, found = _names(value), []
    for statement in reversed(before):
        if wanted & _written(statement):
            found.append(statement)
            for target in getattr(statement, "targets", []):
                wanted -= _names(target) if isinstance(target, ast.Name | ast.Tuple) else set()
            loaded = [n for n in _nodes(statement) if isinstance(getattr(n, "ctx", 0), ast.Load)]
            wanted |= {n.id for n in loaded if isinstance(n, ast.Name)} - _private(statement)
    return found, wanted


def helpers_of(code: Sequence[ast.AST], helpers: dict[str, ast.FunctionDef]) -> list[ast.stmt]:
    """The helpers that the code uses, and those that they use."""
    found: list[ast.stmt] = []
    for node in chain(code, found):
        used = _names(node) | {n.attr for n in _nodes(node) if isinstance(n, ast.Attribute)}
        found += [
            helpers[name] for name in sorted(used & set(helpers)) if helpers[name] not in found
        ]
    return found
