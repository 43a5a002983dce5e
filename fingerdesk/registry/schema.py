"""The tables as the newest migration leaves them. Every `sealed` column is encrypted."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, MetaData, String, Table

FORMAT = 1  # the newest migration

metadata = MetaData()

# One row. Every change to a person raises `revision`, which tells other desks what to read again.
state = Table(
    "state",
    metadata,
    Column("salt", LargeBinary, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("audit_head", LargeBinary),  # sealed: the trail's length and last digest
    Column("manifest", LargeBinary),  # sealed: in a backup, the digest of all its rows
)

operators = Table(
    "operators",
    metadata,
    Column("name_digest", LargeBinary, primary_key=True),
    Column("salt", LargeBinary, nullable=False),
    Column("wrapped_key", LargeBinary, nullable=False),  # the data key, sealed by the passphrase
    Column("sealed", LargeBinary, nullable=False),
)

# Rows are only appended, and erased by overwriting in place, so SQLite leaves no stray copy of a secret.
person_secrets = Table(
    "person_secrets",
    metadata,
    Column("serial", Integer, primary_key=True, autoincrement=False),
    Column("person", BigInteger, nullable=False, unique=True),
    Column("sealed", LargeBinary, nullable=False),
)

people = Table(
    "people",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),  # the record, or why it is gone
)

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

visits = Table(
    "visits",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("person", BigInteger, ForeignKey("people.key"), nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("serial", BigInteger, primary_key=True, autoincrement=False),
    Column("sealed", LargeBinary, nullable=False),
)
