"""Notices text that is plainly not English, which the models would judge with false confidence."""

import re

from ..pairs import Pair

WORD = re.compile(r"[^\W\d_]+")
ENGLISH = frozenset(
    """the an and of to is are was were that it for with as by at from this be has have had not but or he she they
    we you his her their its will would said who which what how why does did in on""".split()
)
# Function words of French, German, Spanish, Italian, Portuguese and Dutch that are not English words too.
FOREIGN = frozenset(
    """le les une des du est et dans sur avec pour qui que pas sont ont été il elle nous vous au aux der das und ist
    nicht ein eine einen mit auf dem sich wurde von zu im für ich sie el los las una del es por para con se está en
    su fue la gli della che di è sono nel não uma os em foi com het een niet zijn op voor un de y""".split()
)


def language_notice(pair: Pair) -> str | None:
    if any(_is_foreign(text) for text in (pair.sentence1, pair.sentence2)):
        return "This pair does not look like English. The models know only English, so do not rely on the result."
    return None


def _is_foreign(text: str) -> bool:
    words = WORD.findall(text)
    letters = "".join(words)
    if not letters.isascii() and sum(letter > "\u024f" for letter in letters) > len(letters) / 2:
        return True
    plain = [word.lower() for word in words[:1]] + [word for word in words[1:] if word.islower()]
    foreign = sum(word in FOREIGN for word in plain)
    return foreign >= 2 and foreign > 2 * sum(word in ENGLISH for word in plain)
