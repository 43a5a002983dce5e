"""What each column of a table means, by its heading and its cells. Where two could be meant, neither is chosen."""

import re
from collections.abc import Sequence
from enum import IntEnum, StrEnum
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from fingerdesk.files.contents import ENDINGS, holds_prints
from fingerdesk.files.encoded import decoded_cell
from fingerdesk.files.finger_names import named_finger
from fingerdesk.language import catalogue, languages
from fingerdesk.model.text import fold

SHORTEST_TEMPLATE = 160  # characters; a password's digest has fewer
LONGEST_HEADING = 6  # words


class Meaning(StrEnum):
    IGNORED = "ignored"
    ID = "id"
    NAME = "name"  # several columns are joined, given names first
    NOTES = "notes"
    IMAGE = "image"  # a file's path, or a print in base64 or hex
    FINGER = "finger"
    FIELD = "field"  # under its heading
    PHOTO = "photo"  # likewise a path or the file, of a picture of the person


class Claim(IntEnum):
    """Of a heading to be the person's ID, or their name."""

    NONE = 0
    FALLBACK = 1  # File No
    POSSIBLE = 2  # Badge ID, Preferred name
    OWN = 3  # Roll No, Name of student
    PLAIN = 4  # ID


def _words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


# A heading has a word for what the column holds, and others that say whose or which.
PERSON = _words(
    "person student pupil learner child patient candidate applicant employee emp staff worker member beneficiary "
    "participant trainee inmate resident voter eleve etudiant employe alumno estudiante empleado aluno funcionario "
    "schuler mitarbeiter siswa mahasiswa karyawan pegawai ogrenci"
)
ALIASES = _words("login account nick display screen contact head household hh")  # theirs, where no other name is
OTHERS = ALIASES | _words(
    "guardian parent father mother spouse husband wife kin relative relation caregiver emergency nominee "
    "sponsor teacher tutor supervisor manager doctor operator pere mere padre madre الأب الأم ولي email mail "
    "maiden file image photo template finger device school class course "
    "section group team department dept company site village city town district street bank branch exam subject"
)
WHOLE = _words("full complet completo complete")
FILLERS = WHOLE | _words("s of the and details legal official unique de du del la et y e do i")
NAME_PARTS = [
    _words(
        "first given fore forename forenames christian fname prenom prenoms vorname nombre nombres voornaam fornavn "
        "fornamn imie depan имя الأول"
    ),
    _words("middle other second mname postnom tussenvoegsel отчество"),
    _words(
        "last family sur surname lname nachname familienname famille apellido apellidos sobrenome apelido cognome "
        "achternaam efternavn etternavn efternamn nazwisko soyad soyadi soyad\u0131 belakang "
        "фамилия paterno العائلة اللقب"
    ),
    _words("materno"),
]
NAME = _words("name names nom nome noms naam nama navn namn ad adi ad\u0131 фио 姓名 氏名 الاسم اسم").union(*NAME_PARTS)
ADJECTIVES = _words("first given christian middle other second last family ad العائلة الأول")  # as in "Last visit"
ID = _words("id identifier identifiant matricule matricula dni uid mrn")
NUMBER = _words("no nr num number numero nummer nomor code codigo номер رقم")
ENROLLMENT = _words("roll registration reg admission adm enrollment enrolment enroll matric user")
PAPERS = _words("file card badge case record index seat табельный")
LOCAL_IDS = _words(
    "personalnummer personalnr matrikelnummer cedula rut curp cpf nik nis nisn nim nip pesel "
    "aadhaar cnic nin الرقم الهوية 学号 工号"
)
PRINT = _words("image images file filename print prints fingerprint fingerprints fp scan path template fmd tmp")
OWN_NUMBERING = _words("id index idx")  # "Finger ID" counts fingers in its maker's own way
PHOTO = _words("photo photos photograph picture pic face portrait avatar foto fotografia zdjecie фото صورة الصورة")
SECRET = _words(
    "signature iris password passwd pwd passphrase hash token passe mdp contrasena senha passwort المرور السر"
)  # never kept unasked
NOT_PRINT = PHOTO | SECRET
OWN_HEADINGS = "ID", "Name", "Notes", "Fingers", "Impressions", "Consent"  # of our list of people
OWN_EXPORT = [_words(heading) for heading in OWN_HEADINGS[3:]]  # what it adds to a roster
NOTES = _words("note notes remark remarks comment comments")
GLUED = re.compile(
    rf"\b({'|'.join(PERSON | OTHERS | ENROLLMENT | PAPERS | ADJECTIVES | WHOLE)})(name|id|no|nr|number|nummer|code)\b"
)


class Column(NamedTuple):
    heading: str
    cells: list[str]  # the first few that are not empty
    continued: bool  # its heading is merged with the one before


class Guess(NamedTuple):
    meanings: list[Meaning]
    doubts: dict[Meaning, list[int]]  # the columns that could have a meaning


@cache
def _exported_headings() -> dict[str, str]:
    """Those of our own list of people, from every language into English."""
    english = {fold(catalogue(code).translate(heading)): heading for code in languages() for heading in OWN_HEADINGS}
    return {heading: meant for heading, meant in english.items() if heading not in NAME}  # these say which part


def words_of(heading: str) -> list[str]:
    heading = _exported_headings().get(fold(heading), heading)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", heading[:200]).replace("#", " no ")
    return re.findall(r"[^\W\d_]+|\d+", GLUED.sub(r"\1 \2", fold(spaced)))


def is_known(heading: str) -> bool:
    """A file's name and "Teacher: Mr Sow" are no headings."""
    if re.search(r"\.[a-z]\w{2,3}$|:\s*\w", heading) or len(words := set(words_of(heading))) > LONGEST_HEADING:
        return False
    return bool(_id_claim(words) or _name_claim(words) or words & (PRINT | NOTES | {"finger"}) or named_finger(heading))


def names_a_group(heading: str) -> bool:
    """Such as "Guardian", over their name and their telephone."""
    return bool(words := set(words_of(heading)) - FILLERS) and words <= NAME | PERSON | OTHERS


def name_part(heading: str) -> int | None:
    """Its place in a whole name; None for a whole one."""
    words = set(words_of(heading))
    parts = [place for place, known in enumerate(NAME_PARTS) if words & known]
    return None if not parts or (0 in parts and len(parts) > 1) or words & WHOLE else parts[-1]


def guess_meanings(columns: Sequence[Column]) -> Guess:
    meanings, doubts = [_by_content(column) for column in columns], {}
    free = {place: _heading_words(column) for place, column in enumerate(columns) if meanings[place] is Meaning.IGNORED}
    ids = _id_columns(free)
    names = _name_columns({place: words for place, words in free.items() if not _id_claim(words)}, columns)
    for meaning, (places, certain) in (Meaning.ID, (ids, len(ids) == 1)), (Meaning.NAME, names):
        if certain:
            meanings = [meaning if place in places else other for place, other in enumerate(meanings)]
        elif places:
            doubts[meaning] = places
    counted = OWN_EXPORT if all(words in free.values() for words in OWN_EXPORT) else []
    for place, words in free.items():
        if (
            meanings[place] is Meaning.IGNORED
            and columns[place].heading
            and not words & SECRET
            and words not in counted
        ):
            meanings[place] = Meaning.FIELD
    return Guess(meanings, doubts)


def _by_content(column: Column) -> Meaning:
    words = set(words_of(column.heading)) - PERSON - FILLERS
    about_prints = bool(words & (PRINT | {"finger"}) or named_finger(column.heading))
    named_index = words_of(column.heading)[-2:] == ["index", "finger"]
    if words & PHOTO and any(_is_print(cell, True) for cell in column.cells):
        return Meaning.IMAGE if words & {"finger", "fingerprint"} or named_finger(column.heading) else Meaning.PHOTO
    if not words & NOT_PRINT and any(_is_print(cell, about_prints) for cell in column.cells):
        return Meaning.IMAGE
    if "finger" in words and words <= NUMBER | OWN_NUMBERING | {"finger", "position", "name"} and not named_index:
        return Meaning.FINGER
    return Meaning.NOTES if words and words <= NOTES else Meaning.IGNORED


def _is_print(cell: str, about_prints: bool) -> bool:
    if (data := decoded_cell(cell)) is not None:
        return about_prints or len(cell) >= SHORTEST_TEMPLATE or holds_prints(data)
    could_be = len(cell) >= SHORTEST_TEMPLATE or bool(re.search(r"\.[a-z]\w{1,3}$|^[a-z]{3,}[/\\]", cell))
    return PurePath(cell).suffix.lower() in ENDINGS or (about_prints and could_be)


def _heading_words(column: Column) -> set[str]:
    """A heading such as "Student" is whichever its cells are."""
    words = set(words_of(column.heading))
    return words | {"name" if _are_names(column.cells) else "id"} if words and words <= PERSON else words


def _id_claim(words: set[str]) -> Claim:
    whose = words - ID - NUMBER - FILLERS
    if (words & NUMBER and whose & PAPERS and whose <= PAPERS | PERSON) or (whose and whose <= LOCAL_IDS):
        return Claim.FALLBACK
    if words & (OTHERS | NAME | {"type", "date"}):
        return Claim.NONE
    if whose and whose <= PERSON | ENROLLMENT and words & (ID | NUMBER | {"roll"}):
        return Claim.OWN
    return Claim.NONE if not words & ID else Claim.POSSIBLE if whose else Claim.PLAIN


def _id_columns(free: dict[int, set[str]]) -> list[int]:
    claims = {place: _id_claim(words) for place, words in free.items()}
    least = Claim.OWN if Claim.PLAIN in claims.values() else Claim.POSSIBLE
    return [place for place in free if claims[place] >= least] or [place for place in free if claims[place]]


def _name_claim(words: set[str]) -> Claim:
    if words & (OTHERS | {"user"}) or not (words & (NAME - ADJECTIVES) or words & NAME == words != set()):
        return Claim.NONE
    return Claim.OWN if words <= NAME | PERSON | FILLERS else Claim.POSSIBLE


def _name_columns(free: dict[int, set[str]], columns: Sequence[Column]) -> tuple[list[int], bool]:
    """And whether they are certain. Names under a heading that is not known must not be dropped unasked."""
    possible = [place for place, words in free.items() if _name_claim(words) is Claim.POSSIBLE]
    if not (own := [place for place, words in free.items() if _name_claim(words) is Claim.OWN]):
        unknown = [at for at, words in free.items() if not words & (OTHERS - ALIASES) and _are_names(columns[at].cells)]
        return possible or unknown, False
    parts = {place: name_part(columns[place].heading) for place in own if not columns[place].continued}
    whole = [place for place, part in parts.items() if part is None]
    beside = [place + step for place in whole for step in (-1, 1)]
    unheaded = [place for place in beside if free.get(place) == set() and _are_names(columns[place].cells)]
    lacking = [place for place in possible if name_part(columns[place].heading) not in (None, *parts.values())]
    if unheaded or len(set(parts.values())) < len(parts):
        return sorted({*own, *unheaded}), False
    if whole and len(parts) > 1 and ({0, 2} <= set(parts.values()) or free[whole[0]] & WHOLE):
        return whole, True
    return sorted(own + lacking), not lacking  # beside a surname alone, "Name" is the given name


def _are_names(cells: list[str]) -> bool:
    names = {cell for cell in cells if 1 < len(cell) < 80 and not re.search(r"[\d@/\0\1]", cell)}
    return len(names) > len(cells) / 2
