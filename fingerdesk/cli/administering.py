"""Commands for operators' accounts and the audit trail."""

from datetime import datetime
from typing import Annotated

import typer

from fingerdesk.cli.options import JsonOption, RegistryOption, location, operator, passphrase, signed_in
from fingerdesk.cli.output import complain, recovery_key_words, report
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError
from fingerdesk.model.roles import Role

commands = typer.Typer()


def _new_passphrase() -> str:
    return passphrase(tr("New passphrase"), "FINGERDESK_NEW_PASSPHRASE", twice=True)


@commands.command()
def operators(
    add: Annotated[str | None, typer.Option(metavar="NAME", help="Add an operator.")] = None,
    reset: Annotated[str | None, typer.Option(metavar="NAME", help="Give one a new passphrase and role.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="Remove one.")] = None,
    administrator: Annotated[bool, typer.Option("--administrator", help="With --add or --reset.")] = False,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the operators, after any change asked for."""
    role, extra = Role.ADMINISTRATOR if administrator else Role.OPERATOR, {}
    with signed_in(registry) as desk:
        if add is not None:
            desk.accounts.add(add, _new_passphrase(), role)
        if reset is not None:
            desk.accounts.reset(reset, _new_passphrase(), role)
        if remove is not None:
            if words := (cost := desk.accounts.remove(remove)).words:
                complain(words)
            if cost.recovery_key:
                complain(tr("The earlier recovery key no longer works.") + "\n" + recovery_key_words(cost.recovery_key))
                extra["recovery_key"] = cost.recovery_key
        for known in desk.accounts.operators():
            report(as_json, f"{known.name}\t{known.role}", **known._asdict(), **extra)


@commands.command("passphrase")
def change_passphrase(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Change your passphrase."""
    from fingerdesk.desk.desk import Desk

    with Desk.open(location(registry), old := passphrase(), operator()) as desk:
        desk.accounts.change_passphrase(old, _new_passphrase())
    report(as_json, tr("Changed. Earlier backups still open with the old passphrase."), operator=operator())


@commands.command()
def recover(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Become an administrator with a new passphrase, by the recovery key."""
    from fingerdesk.desk.desk import Desk

    key = passphrase(tr("Recovery key"), "FINGERDESK_RECOVERY_KEY")
    Desk.open(location(registry), _new_passphrase(), operator(), key).close()
    report(as_json, tr("{0} is an administrator, with the new passphrase.").format(operator()), operator=operator())


@commands.command()
def new_recovery_key(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Replace the recovery key."""
    with signed_in(registry) as desk:
        key = desk.accounts.new_recovery_key()
    report(as_json, recovery_key_words(key), recovery_key=key)


@commands.command()
def audit(
    day: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Only this day's entries.")] = None,
    by: Annotated[str, typer.Option("--operator", help="Only this operator's.")] = "",
    person_id: Annotated[str, typer.Option("--id", help="Only those about this person.")] = "",
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the audit trail, and check that it is unaltered."""
    with signed_in(registry) as desk:
        trail = desk.accounts.audit_trail()
    for entry in trail.only(day.date() if day else None, by, person_id):
        words = f"{entry.serial}\t{entry.time}\t{entry.operator}\t{entry.words}\t{', '.join(trail.about(entry))}"
        report(as_json, words, **entry._asdict() | {"persons": trail.about(entry)})
    if trail.fault:
        raise FingerdeskError("altered-audit-trail", trail.fault)
    complain(tr("The audit trail is whole: {0} entries.").format(len(trail.entries)))
