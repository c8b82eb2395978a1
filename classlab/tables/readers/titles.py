"""The words with which people title a row that sums up or describes the others."""

import re

_SUMS = (
    r"total[es]?|totaal|sum|summe|suma|somme|gesamt|mean|average|mittelwert|moyenne|moy|[ø⌀∅]|schnitt|mittel"
    r"|итого|всего|合计|合計|총계"
)
TOTAL = re.compile(rf"(?i)(grand |sub)?({_SUMS})\W*")
# With other words, as in "7A average", "Total 2024" or "Notenschnitt".
LONG_TOTAL = (
    rf"(?i)((^|[^,] )({_SUMS})|\bmean|total|average|summe|schnitt|ergebnis)( \S{{1,9}})?\W*$"
)
CLASS_AVERAGE = re.compile(  # Among names, this is nobody, even if a formula gives it a label.
    r"(?i)((class|group|year|school|national|overall) (average|mean)|pass(ing)? (mark|score)"
    r"|(pass|fail|failure|success) rate|(number|no\.|%|percent(age)?) (of )?(pass|fail)\w*"
    r"|(klassen)?durchschnitt|moyenne (de (la )?)?classe)\W*"
)
STATISTIC = re.compile(
    r"(?i)(min|max|minimum|maximum|highest|lowest|median|mode|range|count|n|avg|var|variance|sd|q[13]"
    r"|tally|frequency|anzahl|häufigkeit|effectif|(st|std|standard)\W*(dev|deviation|error)?)\W*"
)
_MOST = r"total\w*|m[aá]x(im\w+)?|massimo|full|highest possible|possibles?|available|mögliche"
_POINTS = r"points|pts|marks|punkte?|punktzahl|punt[io]s?|punteggio|pontos"
_SCORE = rf"{_POINTS}|mark|score|not[ae]"
MARK_SCHEME = re.compile(  # What each column of a gradebook is marked out of.
    rf"(?i)({_POINTS}|({_MOST})\.? ?({_SCORE})|({_SCORE}) ({_MOST})|(mark(s|ed)? )?out of|barème"
    r"|not[eé]e? sur|sur|possible)\W*"
)
MAXIMUM = re.compile(r"(?i)max(imum|imal|\.)?:?")
ABOUT_COLUMNS = re.compile(  # Canvas writes the last two.
    r"(?i)((due )?date|due|datum|fecha|weight\w*|gewicht\w*|weging|fa[ck]tor|coef\w*|pes[oi]s?|waga"
    r"|pond[eé]ra\w+|manual posting|muted)\W*"
)
KEY = re.compile(  # Above a small table that explains the marks.
    r"(?i)((grade|grading|mark) )?(boundaries|thresholds|key|legend|scale)\W*|notenschlüssel|barème"
)
HEADING = re.compile("(?i)summary|statistic")


def is_title(cell: str) -> bool:
    """Whether it names a statistic, as "Means" and "Count of leaves" do."""
    words = [cell, *(word.removesuffix("s") for word in cell.split())]
    return any(p.fullmatch(word) for word in words for p in (TOTAL, STATISTIC, HEADING))
