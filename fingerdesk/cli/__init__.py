"""The desk for scripts. Commands import the heavy libraries themselves, so that `--help` is quick."""

import io
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from fingerdesk import __version__
from fingerdesk.cli import (
    administering,
    backups,
    capturing,
    converting,
    enrolling,
    events,
    fields,
    identifying,
    importing,
    inspecting,
    measuring,
    records,
    reviewing,
    serving,
)
from fingerdesk.cli.options import Invocation, JsonOption, RegistryOption
from fingerdesk.cli.output import complain, progress_bar, report
from fingerdesk.desk.programs.serving import StartServer
from fingerdesk.desk.replies import refusal_reply
from fingerdesk.language import tr

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for group in (
    enrolling,
    importing,
    identifying,
    inspecting,
    records,
    fields,
    events,
    reviewing,
    backups,
    administering,
    serving,
    capturing,
    converting,
    measuring,
):
    app.add_typer(group.commands)


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    registry: RegistryOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Enroll fingerprints and identify people. With no command, open the window."""
    from fingerdesk.compiling import show_compiling
    from fingerdesk.logs import start_logging

    start_logging()
    show_compiling(progress_bar)
    if version:
        print(__version__)
        raise typer.Exit
    if registry:
        os.environ["FINGERDESK_REGISTRY"] = registry  # the command's own option reads it
    if context.invoked_subcommand is None:
        if not has_display() and "QT_QPA_PLATFORM" not in os.environ:
            raise typer.BadParameter(tr("There is no display to open the window on. Give a command instead."))
        context.obj.open_window(registry, False)


@app.command()
def demo(context: typer.Context) -> None:
    """Try the program on synthetic people; in the terminal if there is no display."""
    if has_display():
        context.obj.open_window(None, True)
    else:
        from fingerdesk.cli.terminal_demo import run_demo

        run_demo()


@app.command()
def prepare(as_json: JsonOption = False) -> None:
    """Compile the matcher for this computer now, so that its first use need not wait."""
    from fingerdesk.desk.warm_up import warm_up_matcher

    warm_up_matcher()
    report(as_json, tr("fingerdesk is ready."), prepared=True)


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def run(open_window: Callable[[str | None, bool], None], start_server: StartServer) -> None:
    """`open_window` takes the registry's location and whether this is the demo."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    invocation = Invocation(open_window, start_server)
    try:
        app(prog_name="fingerdesk", obj=invocation, windows_expand_args=False)  # a name or a note may hold * or %
    except Exception as error:
        from fingerdesk.logs import as_refusal

        complain(str(refusal := as_refusal(error)))
        if invocation.as_json:
            report(True, "", **refusal_reply(refusal))
        sys.exit(1)
