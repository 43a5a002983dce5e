"""The ways in which a folder's names could be meant. Only the prints can settle between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from fingerdesk.files.finger_names import HALF_SPELLED, HAND_LETTER, SHORTENED, SPELLED
from fingerdesk.files.folders.patterns import Label, Pattern
from fingerdesk.files.rosters.meanings import PERSON
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.text import fold

# Words that are nobody's ID: by themselves, and then even with a number.
PEOPLE = rf"({'|'.join(PERSON)}|user|subject|id|no|[a-z])s?"
THINGS = (
    r"(img|image|pic|picture|photo|dscn?|pxl|scan|scanned|screenshot|capture|file|untitled|copy|sample|template|fp"
    r"|finger|print|fingerprint|touch|impression|hand|rolled|plain|flat|slap|card|raw|real|altered|batch|session|set"
    r"|part|folder|new|old|data|dataset|db|day|week|round|class|group|test|train|export|backup|people|all"
    r"|grade|section|site|lot|lote|grupo|groupe|gruppe|turma|clase|classe|klasse|kelas|huella|empreinte|digitai)s?"
)
DATE = r"(19|20)\d\d\W?[01]\d\W?[0-3]\d(\D|$|\d{4})"
FINGER = f"{SPELLED}|{SHORTENED}|{HALF_SPELLED}|{HAND_LETTER}"
GAP = r"[\W_]+"
NUMBER = rf"({GAP}[^\W\d_]{{0,10}}?[\W_]*)([0-9]+)"  # with what sets it off, as in _3, _f3 or " (3"
EXAMPLES = 3  # the commonest shapes of name, from which patterns are made
MOST_NAMES = 3000  # that are looked at
LEAST_FITTING = 0.75  # of the names; the rest are left out
USUAL = 5  # the ranks beyond are believed only if the prints confirm them
FIRST_IMPRESSION = 10  # at most; a number that starts higher may be an ID


class Scheme(NamedTuple):
    pattern: Pattern
    sure: bool  # the names alone give no cause for doubt


class _Reading(NamedTuple):
    pattern: Pattern
    labels: list[Label | None]


def possible_schemes(paths: Sequence[str]) -> list[Scheme]:
    """The likeliest first. `paths` are as `Pattern.label` takes them."""
    paths = paths[:MOST_NAMES]
    shapes = Counter(map(_shape, paths)).most_common(EXAMPLES)
    examples = [next(path for path in paths if _shape(path) == shape) for shape, _ in shapes]
    ranks = dict(sorted((pair for example in examples for pair in _patterns(example)), key=lambda pair: pair[1]))
    found: dict[tuple[object, ...], tuple[_Reading, bool]] = {}
    for text, (_, rank) in ranks.items():
        with suppress(FingerdeskError):  # names full of brackets make too many wildcards
            pattern = _with_name(Pattern(text), paths)
            if _plausible(pattern, paths, labels := [pattern.label(path) for path in paths]):
                found.setdefault(_grouping(labels), (_Reading(pattern, labels), rank <= USUAL))
    readings = [reading for reading, _ in found.values()]
    return [
        Scheme(reading.pattern, usual and not place and not _doubtful(reading, paths, readings[1:]))
        for place, (reading, usual) in enumerate(found.values())
    ]


def _shape(path: str) -> str:
    return re.sub(r"[0-9]+", "0", re.sub(r"[^\W\d_]+", "a", path))


def _patterns(example: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """With a rank: a folder names the person sooner than the file does, and a higher one sooner than a lower."""
    *folders, stem = example.split("/")
    for level in range(len(folders)):
        above = "*/" * min(level, 2) + "".join(f"{name}/" for name in folders[2:level])
        for rank, text in enumerate(_in_folder(stem, folders[level])):
            yield f"{above}{{person}}/{text}", (level, rank)
    for rank, text in _in_name(stem):
        yield text, (MOST_NAMES, rank)
    prefixed = re.fullmatch(rf"([^\W_]+)({GAP})(.+)", stem)  # as in fp_012_1
    if prefixed and (_is(THINGS, prefixed[1]) or re.match(DATE, prefixed[1])) and not re.match(DATE, prefixed[3]):
        prefix = _literal(re.sub("[0-9]+", "*", prefixed[1]) + prefixed[2])
        yield from ((prefix + text, (MOST_NAMES, rank)) for rank, text in _in_name(prefixed[3]) if rank < USUAL)


def _in_folder(stem: str, folder: str) -> Iterator[str]:
    if re.search(SHORTENED, stem, re.IGNORECASE):
        yield "*{finger}*"
    if numbers := re.fullmatch(rf"(?:{re.escape(folder)}({GAP}))?[0-9]+({GAP})[0-9]+", stem):
        yield f"{_literal(f'*{numbers[1]}' if numbers[1] else '')}{{finger}}{_literal(numbers[2])}{{impression}}"
    yield "*"


def _in_name(stem: str) -> Iterator[tuple[int, str]]:
    """By rank: a finger in words; a finger's and an impression's numbers; one number; none; then the unusual."""
    if finger := re.search(SPELLED, stem, re.IGNORECASE) or re.search(FINGER, stem, re.IGNORECASE):
        before = re.fullmatch(r"(.*?)([\W_]*)", stem[: finger.start()])
        after = re.fullmatch(rf"([\W_]*)(.+?)({GAP}[0-9]+\W*)?", stem[finger.end() :])
        if before and before[1]:
            yield 0, f"{{person}}{_literal(before[2])}{{finger}}*"
        elif after:
            ending = re.sub("[0-9]+", "{impression}", _literal(after[3] or ""))
            yield 0, f"{{finger}}{_literal(after[1])}{{person}}{ending}"
    if two := re.fullmatch(rf".+?{NUMBER}{NUMBER}(\D*)", stem):
        first, second, end = map(_literal, (two[1], two[3], two[5]))
        yield 1, f"{{person}}{first}{{finger}}{second}{{impression}}{end}"
        yield 2, f"{{person}}[{first}{{finger}}]{second}{{impression}}{end}"
        yield 6, f"{{person}}{first}{{impression}}{second}{{finger}}{end}"
        yield 7, f"{{person}}{first}{{impression}}{second}{{impression}}{end}"
    if one := re.fullmatch(rf".+?{NUMBER}(\D*)", stem):
        gap, end = _literal(one[1]), _literal(one[3])
        if re.search(r"[^\W_]", gap) and not (_is(THINGS, gap) or re.fullmatch(r"[\W_]+[a-zA-Z]", gap)):  # the ID's end
            gap = re.split(r"[^\W_]", gap)[-1]
        if gap:
            yield 3, f"{{person}}{gap}{{impression}}{end}"
            yield 4, f"{{person}}[{gap}{{impression}}{end}]"
            yield 2 if _is("f|finger", gap) else 8, f"{{person}}{gap}{{finger}}{end}"
    yield 5, "{person}"
    if re.fullmatch(r".*([^\W\d_][0-9]+|[0-9][a-zA-Z])", stem):
        yield 9, "{person}{impression}"
    if first_word := re.match(rf"[^\W_]+({GAP})(?=.)", stem):
        yield 10, f"{{person}}{_literal(first_word[1])}*"
        yield 11, f"*{_literal(first_word[1])}{{person}}"


def _literal(text: str) -> str:
    return re.sub(r"[\[\]{}\\*]+", "*", text)


def _with_name(pattern: Pattern, paths: Sequence[str]) -> Pattern:
    """In `017 Ana` and `17__M`, the number is the ID."""
    people = {label.person for path in paths if (label := pattern.label(path))}
    split = [found for person in people if (found := re.fullmatch(rf"([^\W_]*[0-9])({GAP})([^\W\d_]\D*)", person))]
    if not split or len({found[1] for found in split}) < len(people) or len({found[2] for found in split}) > 1:
        return pattern
    words = [found[3] for found in split]
    named = all(len(word) > 1 and not _is(f"{PEOPLE}|{THINGS}|male|female", word) for word in words)
    named &= len(set(words)) > len(words) / 2
    return Pattern(pattern.text.replace("{person}", f"{{person}}{_literal(split[0][2])}{'{name}' if named else '*'}"))


def _is(kind: str, text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", fold(text))
    return bool(words) and all(re.fullmatch(kind, word) for word in words)


def _is_nobody(person: str) -> bool:
    numbered = bool(re.search("[0-9]", person))
    return bool(
        (re.match(DATE, person) and not person.isdecimal())
        or re.search(SPELLED, person, re.IGNORECASE)
        or re.fullmatch(rf"(?:{HALF_SPELLED})[\W\d_]*(?:hand)?", person, re.IGNORECASE)
        or (_is(f"{THINGS}|[a-z]", person) and not _is("[a-z]", person))
        or (not numbered and len(person) > 1 and _is(f"{PEOPLE}|{THINGS}", person))
    )


def _plausible(pattern: Pattern, paths: Sequence[str], labels: Sequence[Label | None]) -> bool:
    people = [label.person for label in labels if label]
    if len(people) < LEAST_FITTING * len(paths) or sum(map(_is_nobody, set(people))) > len(set(people)) / 2:
        return False
    if "[" in pattern.text and "{finger}" in pattern.text and not all(map(str.isalnum, people)):
        return False
    counted = Pattern(pattern.text.replace("{finger}", "{impression}"))  # 11 is no finger, so neither were 1 to 10
    return not any(counted.label(path) for path, label in zip(paths, labels, strict=True) if not label)


def _grouping(labels: Sequence[Label | None]) -> tuple[object, ...]:
    """The same for two schemes that differ only in how they spell the IDs."""
    numbers: dict[str, int] = {}
    return tuple(one and (numbers.setdefault(one.person, len(numbers)), one.finger, one.alone) for one in labels)


def _doubtful(reading: _Reading, paths: Sequence[str], others: Sequence[_Reading]) -> bool:
    pattern, labels = reading
    people = {label.person for label in labels if label}
    if "/" in pattern.text:
        likeliest = {
            other.pattern.text.partition("{person}/")[:2] if "/" in other.pattern.text else (): other
            for other in reversed(others)
        }
        return any(_splits(labels, other) for other in likeliest.values())  # at each other level
    numbers = [[int(n) for n in re.findall("[0-9]+", path.rpartition("/")[2])] for path in paths]
    if "{impression}" in pattern.text and min((row[-1] for row in numbers if row), default=0) > FIRST_IMPRESSION:
        return True
    if "{finger}" in pattern.text and "{impression}" in pattern.text and len({one.finger for one in labels if one}) > 1:
        padded = any(re.search(r"[\W_]0[0-9]\D+[0-9]+\D*$", path) for path in paths)
        if padded + (len(people) == 1) + (not re.search("[0-9]", "".join(people))) > 1:  # as in ward_01_1, ward_02_1
            return True
    return _is_grid(people)


def _is_grid(people: Collection[str]) -> bool:
    """Whether a few beginnings recur with a few endings, as in 101_a, 101_b, 102_a: the endings may be fingers."""
    words = [re.split(rf"{GAP}|(?<=[0-9])(?=[^\W\d_]$)", person) for person in people]
    for cut in -3, -2, -1, 1:
        halves = [(tuple(one[:cut]), tuple(one[cut:])) for one in words if len(one) > abs(cut)]
        heads, tails = ({half[part] for half in halves} for part in (0, 1))
        if min(len(heads), len(tails)) > 1 and len(halves) >= 1.5 * max(len(heads), len(tails)):
            return True
    return False


def _splits(labels: Sequence[Label | None], theirs: _Reading) -> bool:
    """Whether another scheme finds several IDs within a person's folder, and none of them in any other."""
    folders = defaultdict(set)
    for ours, other in zip(labels, theirs.labels, strict=True):
        if ours and other:
            if re.fullmatch(rf"{re.escape(fold(ours.person))}\D*[0-9]?", fold(other.person)):  # as in Ana/ana_b
                return False
            folders[other.person].add(ours.person)
    counter = "" if "{impression}" in theirs.pattern.text else "|0?[0-9]|10"  # 1.png is no ID, but 1_1.png may be
    ids = [person for person in folders if not re.fullmatch(rf"\D.?|{DATE}.*{counter}", person)]
    apart = all(len(found) == 1 for found in folders.values())
    return apart and 2 * len(ids) >= len(folders) > len({label.person for label in labels if label})
