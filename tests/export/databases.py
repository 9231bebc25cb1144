"""The four databases behind one face. The servers are throwaway ones, on a socket in a temporary folder."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pytest


class DatabaseError(Exception):
    pass


class Database:
    def name(self, column):
        return '"' + column.replace('"', '""') + '"'

    def literal(self, value):
        if value is None or isinstance(value, bool):
            return {None: "NULL", True: "TRUE", False: "FALSE"}[value]
        return "'" + str(value).replace("'", "''") + "'"

    def answers(self, sql, columns):
        """`columns` gives each name a type and its values."""
        declared = ", ".join(f"{self.name(name)} {kind}" for name, (kind, _) in columns.items())
        rows = list(enumerate(zip(*(values for _, values in columns.values()), strict=True)))
        values = ", ".join(f"({place}, {', '.join(map(self.literal, row))})" for place, row in rows)
        filling = f"DROP TABLE IF EXISTS t; CREATE TABLE t (place INTEGER, {declared}); INSERT INTO t VALUES {values};"
        return self.run(filling, f"SELECT place, {sql} AS prediction FROM t")


class SQLite(Database):
    dialect, single, moment, caseless = "sqlite", "REAL", "TIMESTAMP", "TEXT COLLATE NOCASE"

    def run(self, filling, query):
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.executescript(filling)
            try:
                return [answer for _, answer in connection.execute(f"{query} ORDER BY place")]
            except sqlite3.Error as error:
                raise DatabaseError(error) from None


class DuckDB(Database):
    dialect, single, moment, caseless = "duckdb", "REAL", "TIMESTAMP", "TEXT COLLATE NOCASE"

    def __init__(self):
        self.connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})

    def run(self, filling, query):
        self.connection.execute(filling)
        try:
            return [answer for _, answer in self.connection.execute(f"{query} ORDER BY place").fetchall()]
        except duckdb.Error as error:
            raise DatabaseError(error) from None


class Server(Database):
    def __init__(self, client):
        self.client = client

    def ask(self, script):
        done = subprocess.run(self.client, input=script.encode(), capture_output=True)
        if done.returncode:
            raise DatabaseError(done.stderr.decode(errors="replace")[-500:])
        return [json.loads(line)[0] for line in done.stdout.splitlines()]


class PostgreSQL(Server):
    dialect, single, moment, caseless = "postgresql", "REAL", "TIMESTAMP", "VARCHAR(40)"

    def run(self, filling, query):
        return self.ask(f"{filling} SELECT JSON_BUILD_ARRAY(prediction) FROM ({query}) AS scored ORDER BY place;")


class MariaDB(Server):
    dialect, single, moment, caseless = "mariadb", "FLOAT", "DATETIME(6)", "VARCHAR(40) COLLATE utf8mb4_general_ci"

    def name(self, column):
        return "`" + column.replace("`", "``") + "`"

    def literal(self, value):
        return super().literal(value).replace("\\", "\\\\").replace("\r", "\\r")

    def run(self, filling, query):
        return self.ask(f"{filling} SELECT JSON_ARRAY(prediction) FROM ({query}) AS scored ORDER BY place;")


@contextmanager
def postgresql():
    program = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not program:
        pytest.skip("needs the PostgreSQL server")
    programs = Path(program).resolve().parent
    user = "nobody" if os.getuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        options = ["--no-sync", "--auth=trust", "--username=kauri", "--encoding=UTF8", "--locale=C"]
        subprocess.run([program, *options, f"{folder}/data"], user=user, cwd=folder, check=True, capture_output=True)
        server = [programs / "postgres", "-F", "-D", f"{folder}/data", "-k", folder, "-c", "listen_addresses="]
        client = [programs / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", folder, "-U", "kauri", "postgres"]
        with _serving(server, PostgreSQL(client), user=user, cwd=folder) as database:
            yield database


@contextmanager
def mariadb():
    program = shutil.which("mariadbd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program or not shutil.which("mariadb"):
        pytest.skip("needs the MariaDB server")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kauri").mkdir()
        own = ["--no-defaults", f"--socket={folder}/socket"]
        server = [program, *own, f"--datadir={folder}", "--skip-networking", "--skip-grant-tables", "--skip-innodb"]
        server += ["--default-storage-engine=MyISAM", "--character-set-server=utf8mb4"]
        if os.getuid() == 0:
            server.append("--user=root")
        client = [
            "mariadb",
            *own,
            "--default-character-set=utf8mb4",
            "--batch",
            "--raw",
            "--skip-column-names",
            "kauri",
        ]
        with _serving(server, MariaDB(client)) as database:
            yield database


@contextmanager
def _serving(command, database, **options):
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log, **options) as server:
        try:
            for _ in range(600):
                if (
                    server.poll() is not None
                    or subprocess.run(database.client, input=b"", capture_output=True).returncode == 0
                ):
                    break
                time.sleep(0.1)
            log.seek(0)
            assert server.poll() is None, log.read().decode()
            yield database
        finally:
            server.terminate()
