"""Commands for other programs: their tokens, their web pages' origins, and the server."""

import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fingerdesk.cli.options import JsonOption, RegistryOption, signed_in
from fingerdesk.cli.output import complain, progress_bar, report
from fingerdesk.desk.programs.serving import HOST, PORT, RATE, ServerOptions
from fingerdesk.language import tr
from fingerdesk.model.errors import RegistryError

if TYPE_CHECKING:
    from fingerdesk.model.programs import Token

commands = typer.Typer()
token = typer.Typer(help="Make, list and revoke other programs' tokens.", no_args_is_help=True)
origin = typer.Typer(help="List the sites whose web pages may ask the server.", no_args_is_help=True)
commands.add_typer(token, name="token")
commands.add_typer(origin, name="origin")

NameArgument = Annotated[str, typer.Argument(help="The program's, as the audit trail gives it.")]
OriginArgument = Annotated[str, typer.Argument(help="Such as https://records.example.org")]


@token.command("add")
def add_token(
    name: NameArgument,
    enroll: Annotated[
        bool, typer.Option("--enroll", help="Also let it enroll, read and edit records, and see the runners-up.")
    ] = False,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a token, which is shown only now. By default it may only identify and verify."""
    with signed_in(registry) as desk:
        made, secret = desk.programs.add_token(name, may_enroll=enroll)
    complain(f"{made.name}: {made.words}. " + tr("The token is shown only now. Put it in the program's settings."))
    report(as_json, secret, token=secret, **_described(made))


@token.command("list")
def list_tokens(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """List the programs that have a token."""
    from fingerdesk.model.records import local_time

    with signed_in(registry) as desk:
        for one in desk.programs.listed().tokens:
            report(as_json, "\t".join([one.name, one.words, local_time(one.time), one.operator]), **_described(one))


@token.command("remove")
def remove_token(name: NameArgument, registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Revoke a token. Every server refuses it from now on."""
    with signed_in(registry) as desk:
        removed = desk.programs.remove_token(name)
    report(as_json, tr("The token of {0} is revoked.").format(removed.name), name=removed.name, removed=True)


def _described(one: "Token") -> dict[str, object]:
    return {"name": one.name, "enroll": one.may_enroll, "time": one.time, "operator": one.operator}


@origin.command("add")
def add_origin(site: OriginArgument, registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Allow a site's pages. They still need a token."""
    with signed_in(registry) as desk:
        site = desk.programs.add_origin(site)
    report(as_json, tr("Pages of {0} are allowed.").format(site), origin=site)


@origin.command("list")
def list_origins(registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """List the sites that are allowed."""
    with signed_in(registry) as desk:
        for site in desk.programs.listed().origins:
            report(as_json, site, origin=site)


@origin.command("remove")
def remove_origin(site: OriginArgument, registry: RegistryOption = None, as_json: JsonOption = False) -> None:
    """Stop allowing a site's pages."""
    with signed_in(registry) as desk:
        site = desk.programs.remove_origin(site)
    report(as_json, tr("Pages of {0} are no longer allowed.").format(site), origin=site, removed=True)


@commands.command()
def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = PORT,
    host: Annotated[str, typer.Option(help="The IP address to listen on. All but loopback need a certificate.")] = HOST,
    certificate: Annotated[Path | None, typer.Option(metavar="FILE", help="A TLS certificate, in PEM.")] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key, unless that file has it.")] = None,
    rate: Annotated[int, typer.Option(min=1, help="The most requests a second, for each token.")] = RATE,
    registry: RegistryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answer other programs over HTTP, until interrupted."""
    with signed_in(registry) as desk:
        if not desk.programs.access().tokens:
            complain(tr("No program has a token yet. Make one with 'fingerdesk token add NAME'."))
        with progress_bar(tr("Getting ready")) as progress:
            server = context.obj.start_server(desk, ServerOptions(host, port, certificate, key, rate), None, progress)
        with suppress(KeyboardInterrupt):
            try:
                for stop in signal.SIGINT, signal.SIGTERM:
                    signal.signal(stop, signal.default_int_handler)
                report(as_json, tr("Answering at {0}").format(server.url), url=server.url)
                with suppress(RegistryError):  # the next start goes on with it
                    desk.renew_templates()
                while True:
                    time.sleep(1)
            finally:
                server.stop()
