"""A real PostgreSQL server of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

PASSWORD = "tests-own-password"
USER = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root


class Server:
    def __init__(self, folder):
        self.folder, self._numbers = folder, count()
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
        assert installed[-1], "PostgreSQL is not installed; scripts/test installs it"
        self.programs = Path(installed[-1]).parent
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def run(self, program, *arguments):
        return subprocess.run(
            [self.programs / program, *arguments], user=USER, cwd=self.folder, check=True, capture_output=True
        ).stdout

    def control(self, action, mode="fast"):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c log_statement=all"
        self.run("pg_ctl", action, "-D", "data", "-l", "server.log", "-m", mode, "-o", options, "-w")

    def url(self, name):
        return f"postgresql://desk:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := f'registry{next(self._numbers)}')}")
        return self.url(name)


@contextmanager
def running_postgres():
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
