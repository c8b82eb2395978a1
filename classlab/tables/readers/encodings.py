"""The encodings in which a text file may be read, by Python's names for them."""

GUESSED = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"windows-{page}" for page in range(1250, 1258)),
    *("cp866", "cp874", "cp932", "gb18030", "cp949"),
]
# A few Western accents look too much like these for a guess, so they must be chosen.
CHOSEN = [
    *("mac-roman", "mac-latin2", "mac-cyrillic", "mac-greek", "mac-turkish"),  # Excel's Macintosh
    *("cp437", "cp850", "cp852", "cp737", "cp775", "cp857"),  # and MS-DOS CSV.
    *("iso-8859-2", "iso-8859-15", "koi8-r", "euc-jp", "big5hkscs"),
]
ENCODINGS = GUESSED + CHOSEN
