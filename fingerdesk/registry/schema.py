"""The tables as the newest migration leaves them. Every `sealed` column is encrypted."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, LargeBinary, MetaData, String, Table

FORMAT = 2  # the newest migration

metadata = MetaData()

# One row. Every change to a record raises `revision`, which tells other desks what to read again.
state = Table(
    "state",
    metadata,
    Column("salt", LargeBinary, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("audit_head", LargeBinary),  # encrypted: the trail's length and last digest
    Column("manifest", LargeBinary),  # encrypted: a backup's digest of all its rows, or a registry's mark of being none
    Column("current_key", LargeBinary),  # the newest data key's name
)

operators = Table(
    "operators",
    metadata,
    Column("name_digest", LargeBinary, primary_key=True),
    Column("salt", LargeBinary, nullable=False),
    Column("wrapped_key", LargeBinary, nullable=False),  # their private key, under their passphrase
    Column("sealed", LargeBinary, nullable=False),  # their name, role and public key
    Column("keyring", LargeBinary),  # the data keys, under their public key
)

# Rows are only appended, and erased by overwriting in place, so SQLite leaves no stray copy of a secret.
person_secrets = Table(
    "person_secrets",
    metadata,
    Column("serial", Integer, primary_key=True, autoincrement=False),
    Column("person", BigInteger, nullable=False, unique=True),
    Column("sealed", LargeBinary, nullable=False),
)

# A row for each record: the person derived from it, or why there is none. In the tables below, `person` is its key.
people = Table(
    "people",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
)

histories = Table(
    "histories",
    metadata,
    Column("person", BigInteger, ForeignKey("people.key"), primary_key=True, autoincrement=False),
    Column("sealed", LargeBinary, nullable=False),
)

# A record's files: each print or photo, under its key.
images = Table(
    "images",
    metadata,
    Column("impression", BigInteger, primary_key=True, autoincrement=False),
    Column("person", BigInteger, ForeignKey("people.key"), nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
)

# A template's two parts lie apart, so that start-up reads only the small one.
summaries, details = (
    Table(
        name,
        metadata,
        Column("impression", BigInteger, ForeignKey("images.impression", ondelete="CASCADE"), primary_key=True),
        Column("version", String, primary_key=True),
        Column("person", BigInteger, nullable=False),
        Column("sealed", LargeBinary, nullable=False),
    )
    for name in ("summaries", "details")
)
Index("ix_summaries_version", summaries.c.version)

visits = Table(
    "visits",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("person", BigInteger, ForeignKey("people.key"), nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
    Column("event", BigInteger),  # these two are disguised: see visit_rows.py
    Column("day", Integer),
    Index("ix_visits_event", "event", "day", "person", "key"),
)

# One row: the history of the registry's fields, events and consent wording.
definitions = Table(
    "definitions",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False),
    Column("sealed", LargeBinary, nullable=False),
)

# One row: other programs' tokens, and the web pages' origins. Neither this table nor the next is backed up or merged.
programs = Table(
    "programs",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("sealed", LargeBinary, nullable=False),
)

# The replies to requests that may be repeated. One outlasts its record, emptied, so that its request is not done again.
receipts = Table(
    "receipts",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("person", BigInteger, index=True),
    Column("day", Integer, nullable=False, index=True),  # disguised, like a visit's
    Column("sealed", LargeBinary, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("serial", BigInteger, primary_key=True, autoincrement=False),
    Column("sealed", LargeBinary, nullable=False),
)
