"""A real PostgreSQL server of the tests' own, on loopback.

python -m tests.postgres COMMAND...   lends one to tests that cannot start their own, as under Wine
"""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import psycopg
import pytest

PASSWORD = "tests-own-password"
LENT = "TESTS_POSTGRES_PORT"
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
USER = "postgres" if IS_ROOT else None  # the server refuses to run as root

needs_own_postgres = pytest.mark.skipif(LENT in os.environ, reason="a lent PostgreSQL cannot be stopped or looked into")


class Server:
    def __init__(self, folder):
        self.folder = folder
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
        assert installed[-1], "PostgreSQL is not installed; scripts/test installs it"
        self.programs = Path(installed[-1]).parent
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def run(self, program, *arguments):
        """Into no pipe: on Windows the server would hold it open."""
        command = [self.programs / program, *arguments]
        subprocess.run(command, user=USER, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def control(self, action, mode="fast"):
        options = f"-h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c log_statement=all"
        self.run("pg_ctl", action, "-D", "data", "-l", "server.log", "-m", mode, "-o", options, "-w")

    def url(self, name):
        return f"postgresql://desk:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := f'registry{uuid4().hex}')}")
        return self.url(name)


class LentServer(Server):
    def __init__(self, port):
        self.port = port


@contextmanager
def running_postgres():
    if LENT in os.environ:
        yield LentServer(os.environ[LENT])
        return
    with TemporaryDirectory() as name:
        if USER:
            shutil.chown(name, USER)
        (Path(name) / "password").write_text(PASSWORD)
        server = Server(Path(name))
        server.run(
            "initdb",
            "-D",
            "data",
            "-U",
            "desk",
            "--pwfile",
            "password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-sync",
        )
        server.control("start")
        try:
            yield server
        finally:
            server.control("stop", "immediate")


if __name__ == "__main__":
    with running_postgres() as lent:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {LENT: str(lent.port)}))
