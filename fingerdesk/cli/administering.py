"""Commands for operators' accounts and the audit trail."""

from typing import Annotated

import typer

from fingerdesk.cli.options import JsonOption, RegistryOption, location, operator, passphrase, signed_in
from fingerdesk.cli.output import RECOVERY_KEY, complain, report

commands = typer.Typer()


def _new_passphrase() -> str:
    return passphrase("New passphrase", "FINGERDESK_NEW_PASSPHRASE", twice=True)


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
    from fingerdesk.desk import administration
    from fingerdesk.registry.operators import Role

    role = Role.ADMINISTRATOR if administrator else Role.OPERATOR
    with signed_in(registry) as desk:
        for name, replacing in (add, False), (reset, True):
            if name is not None:
                administration.add_operator(desk, name, _new_passphrase(), role, replacing=replacing)
        if remove is not None:
            administration.remove_operator(desk, remove)
        for known in administration.list_operators(desk):
            report(as_json, f"{known.name}\t{known.role}", **known._asdict())


@commands.command("passphrase")
def change_passphrase(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Change your passphrase."""
    from fingerdesk.desk import administration
    from fingerdesk.desk.desk import Desk

    with Desk.open(location(registry), old := passphrase(), operator()) as desk:
        administration.change_passphrase(desk, old, _new_passphrase())
    report(as_json, "Changed. Earlier backups still open with the old passphrase.", operator=operator())


@commands.command()
def recover(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Become an administrator with a new passphrase, by the recovery key."""
    from fingerdesk.desk.desk import Desk

    key = passphrase("Recovery key", "FINGERDESK_RECOVERY_KEY")
    Desk.open(location(registry), _new_passphrase(), operator(), key).close()
    report(as_json, f"{operator()} is an administrator, with the new passphrase.", operator=operator())


@commands.command()
def new_recovery_key(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Replace the recovery key."""
    from fingerdesk.desk import administration

    with signed_in(registry) as desk:
        key = administration.new_recovery_key(desk)
    report(as_json, RECOVERY_KEY.format(key), recovery_key=key)


@commands.command()
def audit(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Print the audit trail, and check that it is unaltered."""
    from fingerdesk.desk.administration import audit_trail

    with signed_in(registry) as desk:
        trail = audit_trail(desk)
    for entry in trail.entries:
        words = f"{entry.serial}\t{entry.time}\t{entry.operator}\t{entry.action}\t{', '.join(trail.about(entry))}"
        report(as_json, words, **entry._asdict() | {"persons": trail.about(entry)})
    complain(trail.fault or f"The audit trail is whole: {len(trail.entries)} entries.")
    raise typer.Exit(trail.fault is not None)
