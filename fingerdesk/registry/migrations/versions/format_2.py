"""Records become histories of changes, and operators get key pairs."""

from alembic import context, op
from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary

from fingerdesk.registry.migrations.from_format_1 import convert_rows

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("state", Column("current_key", LargeBinary))
    op.add_column("operators", Column("keyring", LargeBinary))
    op.add_column("visits", Column("event", BigInteger))
    op.add_column("visits", Column("day", Integer))
    op.create_index("ix_visits_event", "visits", ["event", "day", "person", "key"])
    op.create_index("ix_summaries_version", "summaries", ["version"])
    op.create_table(
        "histories",
        Column("person", BigInteger, ForeignKey("people.key"), primary_key=True, autoincrement=False),
        Column("sealed", LargeBinary, nullable=False),
    )
    op.create_table(
        "definitions",
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        Column("revision", BigInteger, nullable=False),
        Column("sealed", LargeBinary, nullable=False),
    )
    op.create_table(
        "programs",
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        Column("sealed", LargeBinary, nullable=False),
    )
    op.create_table(
        "receipts",
        Column("key", LargeBinary, primary_key=True),
        Column("person", BigInteger, index=True),
        Column("day", Integer, nullable=False, index=True),
        Column("sealed", LargeBinary, nullable=False),
    )
    if data_key := context.config.attributes["private_key"]:
        convert_rows(op.get_bind(), data_key)
