from contextlib import nullcontext

import pytest

from algorithms.export import to_sql
from tests.export import databases

OPENERS = {
    "sqlite": lambda: nullcontext(databases.SQLite()),
    "duckdb": lambda: nullcontext(databases.DuckDB()),
    "postgresql": databases.postgresql,
    "mariadb": databases.mariadb,
}


@pytest.fixture(scope="session", params=OPENERS)
def database(request):
    with OPENERS[request.param]() as opened:
        yield opened


@pytest.fixture(params=["own", "standard"])
def dialect(request, database):
    if (request.param, database.dialect) == ("standard", "mariadb"):
        pytest.skip("MariaDB refuses the standard dialect")
    return database.dialect if request.param == "own" else "standard"


@pytest.fixture
def answers(database, dialect):
    return lambda model, kind, values: database.answers(to_sql(model, dialect=dialect), {"x": (kind, values)})
