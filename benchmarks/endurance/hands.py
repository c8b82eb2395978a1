"""One thing that a restless visitor might do next. Each function says what it did."""

import re
from contextlib import suppress
from random import Random
from time import monotonic

from playwright.sync_api import ElementHandle, Error, FloatRect, Locator, Position

from benchmarks.endurance.tab import Tab

EXTREMES = ("0", "-1", "1", "3", "0.001", "1e-9", "10", "1000", "5000", "1e9", "x", "25-50-25", "")
CONTROLS = """:is(
    button:enabled, input:enabled:not([type=file], [type=checkbox], [type=radio]), select, textarea,
    [role=tab], [data-testid=stCheckbox] label, [data-testid=stRadio] label, [data-testid=stSlider],
    summary, [data-pick], a[data-testid=stPageLink-NavLink], canvas.cl-canvas, [data-pad],
    [data-plane]):visible"""
NAMES = """(all) => all.map((e) => e.matches('[data-pick], [data-do=select]') ? '#'
  : e.ariaLabel ?? e.textContent)"""
AVOID = re.compile(
    # These would listen on the network, or fetch from it.
    r"^Start$|Start a new|Continue this class|Open the lab|the (picture )?network \("
    # These would end a student's visit, or shut others out.
    r"|^Leave(expand_\w+)?$|key: leave|Start afresh|Sign out|to remove"
    r"|Limits|Nobody new|Change the code"
    # These open the system's own windows, or only hover.
    r"|Upload|Browse|Try a picture|[Cc]amera|Help for|Fullscreen|Copy|PNG|Print"
)
# What each page is for, which would come up too seldom among all its controls.
MAIN = re.compile(
    r"^(Train|Compare|Use this data|Use these|Start from a sample|Add|Add to the wall|Example"
    r"|Use as a data set|Keep this threshold|Download.*|.* as (CSV|HTML)|Add your own)$"
)
# The buttons that may take saved items away, and from which groups.
REMOVING = {
    "^Delete this|^Delete it": ("runs", "models", "data", "projects"),
    "^Continue$": ("runs",),  # The longer run takes the shorter one's place.
    "^Open in|new class|^Clear": ("models", "data"),  # Those of a project's or class's last state.
}
DOUBLE = 0.15  # The share of clicks.


def act(tab: Tab, random: Random) -> bool:
    """Do one thing. The control may move or go away meanwhile, as it may under a real hand."""
    try:
        tab.trail.append(_anything(tab, random))
    except Error:
        with suppress(Error):
            tab.page.keyboard.press("Escape")
        return False
    return True


def go(tab: Tab, path: str, random: Random) -> None:
    """To a page, mostly by the navigation."""
    tab.trail.append(f"go to /{path}")
    link = tab.page.locator(f'[data-testid=stTopNavLink][href$="/{path}"]:visible')
    with suppress(Error):
        if random.random() < 0.8:
            tab.page.keyboard.press("Escape")
            return link.last.click()
    return tab.open(path)


def _anything(tab: Tab, random: Random) -> str:
    roll, uploaders = random.random(), tab.page.locator("input[type=file]:not([webkitdirectory])")
    if roll < 0.02:
        tab.reload()
        return "reload"
    if roll < 0.2 and uploaders.count():
        return _upload(tab, uploaders.nth(random.randrange(max(uploaders.count(), 1))), random)
    menu = tab.page.locator(
        "[data-testid=stPopoverBody]:visible, dialog[open]"
    )  # It hides the rest.
    if (is_open := menu.count()) and roll > 0.75:
        tab.page.keyboard.press("Escape")
        return "close the menu"
    controls = (menu if is_open else tab.page.get_by_test_id("stMain")).locator(CONTROLS)
    names = [name.strip() for name in controls.evaluate_all(NAMES)]
    weights = [_weight(name, names) for name in names]
    if not any(weights):
        raise Error("There are no controls yet.")
    (at,) = random.choices(range(len(names)), weights)
    # Whatever has taken its place since then has another name, which may be one to avoid.
    control = controls.nth(at).element_handle()
    if control.evaluate(f"(e) => ({NAMES})([e])[0]").strip() != names[at]:
        raise Error("The control has been replaced.")
    for pattern, groups in REMOVING.items():
        if re.search(pattern, names[at]):
            tab.person.may_remove |= dict.fromkeys(groups, monotonic())
    return f"{_use(tab, control, random)} {names[at][:40]!r}"


def _weight(name: str, names: list[str]) -> float:
    if AVOID.search(name):
        return 0
    return 2 / names.count(name) if name == "#" else 6 if MAIN.match(name) else 1


def _upload(tab: Tab, uploader: Locator, random: Random) -> str:
    """Often a file that suits the place, and otherwise any."""
    files = tab.person.files
    project = tab.page.evaluate("document.querySelector('.cl-make')?.dataset.kind")
    suited = {"make": project, "draw": "digit", "workspace": "downloaded.zip"}.get(tab.path)
    kind = suited if suited in files and random.random() < 0.7 else random.choice(sorted(files))
    uploader.set_input_files(files[kind])
    return f"upload {kind}"


def _use(tab: Tab, control: ElementHandle, random: Random) -> str:
    tag, role, kind = control.evaluate("(e) => [e.tagName, e.role, e.type]")
    if tag == "CANVAS" or role == "application":
        _scribble(tab, control, random)
        return "draw on"
    if tag == "SELECT":
        control.select_option(index=random.randrange(control.evaluate("(e) => e.length")))
        return "choose from"
    if role == "combobox":
        control.click()
        (options := tab.page.get_by_role("option")).first.wait_for()
        option = options.nth(random.randrange(max(options.count(), 1)))
        title = option.inner_text()
        option.click()
        return f"choose {title[:40]!r} from"
    if tag in ("INPUT", "TEXTAREA") and kind != "range":
        control.fill(typed := random.choice((*EXTREMES, tab.person.mark)))
        control.press("Enter")
        return f"type {typed!r} in"
    box, clicks = _box(control), 1 + (random.random() < DOUBLE)
    place: Position = {"x": random.uniform(0.1, 0.9) * box["width"], "y": 0.6 * box["height"]}
    control.click(position=place, click_count=clicks, delay=60 * (clicks - 1))
    return "double-click" if clicks > 1 else "click"


def _scribble(tab: Tab, area: ElementHandle, random: Random) -> None:
    area.scroll_into_view_if_needed()
    box, mouse = _box(area), tab.page.mouse
    for point in range(random.randint(1, 6)):
        across, down = random.uniform(0.05, 0.95), random.uniform(0.05, 0.95)
        mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        if not point:
            mouse.down()
    mouse.up()


def _box(control: ElementHandle) -> FloatRect:
    if not (box := control.bounding_box()):
        raise Error("The control has gone.")
    return box
