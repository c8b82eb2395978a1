"""The projector's figures, as HTML. Their styles are in assets/classroom.css."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape

import segno

import mlcore
from classlab.classroom.drawing import Drawing, arrays
from classlab.classroom.league import Standing
from classlab.classroom.learning import Learning
from classlab.figures import text, tiles

COLUMNS, WALL = 6, 24


@lru_cache(2)
def invitation(link: str, address: str, code: str) -> str:
    picture = segno.make(link, micro=False).svg_data_uri(border=4, light="#fff", omitsize=True)
    return (
        f'<div class="cl-join"><img src="{escape(picture)}" alt="QR code to join the class">'
        f'Scan it, or open<b id="join-address" style="--letters: {len(address)}">{escape(address)}'
        '</b>and type the code<b id="join-code" style="--letters: 9">'
        f"{escape(code[:4])} {escape(code[4:])}</b></div>"
    )


def counts(joined: int, drawings: int) -> str:
    return (
        f'<div class="cl-counts"><span><b id="joined">{joined:,}</b> joined</span>'
        f'<span><b id="drawn">{drawings:,}</b> drawn</span></div>'
    )


def page_of(drawings: Sequence[Drawing], back: int = 0) -> tuple[Drawing, ...]:
    """A wall's worth, `back` walls before the newest. A newcomer takes the oldest one's place."""
    end = max(len(drawings) - back * WALL, min(len(drawings), WALL))
    return tuple(drawings[i] for i in sorted(range(end)[-WALL:], key=lambda i: i % WALL))


@lru_cache(4 * WALL)
def _picture(one: Drawing) -> str:
    return tiles.ink(mlcore.as_images(one.row))


@lru_cache(4)
def wall(drawings: tuple[Drawing, ...], reader: mlcore.Classifier) -> str:
    """Each drawing above its digit. A misread one has a ring, and says what it was taken for."""
    X, y = arrays(drawings)
    pairs = list(zip(y, reader.predict(X), strict=True))
    grid = tiles.tiles(
        map(_picture, drawings),
        [f"{asked}" if asked == read else f"{asked} → {read}" for asked, read in pairs],
        columns=COLUMNS,
        size=130,
        picks=[one.id for one in drawings],
        alts=[f"{asked}, read as {read}" for asked, read in pairs],
        marked=[asked != read for asked, read in pairs],
    )
    return f'<div class="cl-wall">{grid}</div>'


def table(standings: Sequence[Standing]) -> str:
    rows = []
    for row in standings:
        name = row.title.removesuffix(" (pretrained)")
        peer = name.endswith(" (scikit-learn)")
        note = "scikit-learn" if peer else ""
        if row.taught:
            note = f"on {row.tried:,} unseen" if row.tried else "trained on these drawings"
        rows.append(
            f"<tr><td>{escape(name.removesuffix(' (scikit-learn)'))} <small>{note}</small></td>"
            f'<td style="--share: {row.accuracy or 0:.1%}">{text.percent(row.accuracy, 1)}</td>'
            f"<td>{text.percent(row.mnist, 1)}</td></tr>"
        )
    return (
        '<div class="cl-league" tabindex="0"><table><thead><tr><th>Model</th><th>This class</th>'
        f"<th>MNIST test</th></tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
    )


def outcome(lesson: Learning) -> str:
    before, after, held = lesson.before, lesson.after, len(lesson.split.held)
    points = 100 * (after.mnist - before.mnist)

    def change(old: float, new: float, what: str, digits: int) -> str:
        return f"<p><b>{text.percent(old, digits)} → {text.percent(new, digits)}</b>{what}</p>"

    return (
        f'<div class="cl-outcome"><strong>{escape(lesson.title)}, before → after</strong>'
        + change(
            1 - before.errors / held,
            1 - after.errors / held,
            f"on the held-out drawings: {before.errors:,} misread, and now {after.errors:,}",
            digits=1,
        )
        + change(
            before.mnist,
            after.mnist,
            f"on MNIST test: a {'cost' if points < 0 else 'gain'} of {abs(points):.2f} points",
            digits=2,
        )
        + f"{lesson.split.sentence}</div>"
    )
