from contextlib import nullcontext

import pytest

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
