"""Operators, people, images, templates, visits and the audit trail."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, String

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "state",
        Column("salt", LargeBinary, nullable=False),
        Column("revision", BigInteger, nullable=False),
        Column("audit_head", LargeBinary),
        Column("manifest", LargeBinary),
    )
    op.create_table(
        "operators",
        Column("name_digest", LargeBinary, primary_key=True),
        Column("salt", LargeBinary, nullable=False),
        Column("wrapped_key", LargeBinary, nullable=False),
        Column("sealed", LargeBinary, nullable=False),
    )
    op.create_table(
        "person_secrets",
        Column("serial", Integer, primary_key=True, autoincrement=False),
        Column("person", BigInteger, nullable=False, unique=True),
        Column("sealed", LargeBinary, nullable=False),
    )
    op.create_table(
        "people",
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        Column("revision", BigInteger, nullable=False, index=True),
        Column("sealed", LargeBinary, nullable=False),
    )
    op.create_table(
        "images",
        Column("impression", BigInteger, primary_key=True, autoincrement=False),
        Column("person", BigInteger, ForeignKey("people.key"), nullable=False, index=True),
        Column("sealed", LargeBinary, nullable=False),
    )
    for name in "summaries", "details":
        op.create_table(
            name,
            Column("impression", BigInteger, ForeignKey("images.impression", ondelete="CASCADE"), primary_key=True),
            Column("version", String, primary_key=True),
            Column("person", BigInteger, nullable=False),
            Column("sealed", LargeBinary, nullable=False),
        )
    op.create_table(
        "visits",
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        Column("person", BigInteger, ForeignKey("people.key"), nullable=False, index=True),
        Column("sealed", LargeBinary, nullable=False),
    )
    op.create_table(
        "audit",
        Column("serial", BigInteger, primary_key=True, autoincrement=False),
        Column("sealed", LargeBinary, nullable=False),
    )
