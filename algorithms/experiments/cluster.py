"""Run an experiment on a Dask cluster. The data travels with the work, so no disk is shared."""

import asyncio
import logging
import operator
import pickle
import uuid
import warnings
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import asdict
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any, TypeVar
from urllib.parse import urlsplit

from algorithms.core import KauriError, Run, wording
from algorithms.core.version import VERSION
from algorithms.experiments.ledger import Ledger, WorkOrder
from algorithms.experiments.work import Outcome, perform_elsewhere

Answer = TypeVar("Answer")

CONNECT_SECONDS = 5
DEFAULT_PORT = 8786


def work_on_cluster(ledger: Ledger, address: str, run: Run) -> None:
    if find_spec("distributed") is None:
        raise KauriError('A scheduler needs Dask. Install it with: pip install "kauri-workbench[dask]"')
    run.announce("connecting")
    scheme, host, port = _parsed(address)
    asyncio.run(_stoppable(_knock(host, port, address), run))
    from distributed.utils import silence_logging_cmgr

    with silence_logging_cmgr(logging.CRITICAL):  # Dask would print tracebacks about a lost connection
        asyncio.run(_work(ledger, f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}", address, run))


async def _work(ledger: Ledger, in_full: str, address: str, run: Run) -> None:
    from distributed import Client

    client = Client(in_full, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS)
    try:
        await _stoppable(_greet(client, address), run)
        await _stoppable(_require_kauri(client), run)
        await _stoppable(_watch(client, ledger, run), run)
    except OSError:
        raise KauriError(
            f"The connection to the Dask scheduler at {wording.quoted(address)} was lost during the experiment."
        ) from None
    finally:
        with suppress(OSError):  # closing also takes the pieces that are left off the cluster
            await asyncio.wait_for(client.close(), 0.5)
        client.status = "closed"  # or else one that ran out of time would try again when it is collected


async def _knock(host: str, port: int, address: str) -> None:
    """Dask would keep trying a closed port until its time is up."""
    try:
        _, writer = await asyncio.wait_for(asyncio.open_connection(host, port), CONNECT_SECONDS)
        writer.close()
    except OSError as error:
        causes = {
            ConnectionRefusedError: "no program is listening at this address",
            TimeoutError: f"no answer in {CONNECT_SECONDS} s",
        }
        raise _unreachable(
            address, causes.get(type(error)) or (error.strerror or "no program is listening at this address").lower()
        ) from None


async def _greet(client: Any, address: str) -> None:
    try:
        await asyncio.wait_for(client, CONNECT_SECONDS)
    except Exception as error:
        unsecured = isinstance(error, TypeError | RuntimeError)  # how Dask refuses TLS without certificates
        raise _unreachable(
            address, str(error) if unsecured else "the program at this address is not a scheduler"
        ) from None


def _parsed(address: str) -> tuple[str, str, int]:
    with suppress(ValueError):
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme in ("tcp", "tls") and parts.hostname and parts.hostname.encode("idna") and " " not in address:
            return parts.scheme, parts.hostname, DEFAULT_PORT if parts.port is None else parts.port
    raise KauriError(f"A scheduler's address looks like tcp://HOST:{DEFAULT_PORT}, not {wording.quoted(address)}.")


def _unreachable(address: str, cause: str) -> KauriError:
    return KauriError(
        f"Cannot reach a Dask scheduler at {wording.quoted(address)}: {cause}. Use the address that `dask scheduler` "
        "prints, or none to run on this machine."
    )


async def _require_kauri(client: Any) -> None:
    versions = await client.run(resolve_name, "algorithms.core.version:VERSION", on_error="return")
    for worker, version in versions.items():
        if version != VERSION and not isinstance(version, OSError):  # one that has just died is no obstacle
            has = f"has Kauri {version}" if isinstance(version, str) else "cannot import Kauri"
            raise KauriError(f"The Dask worker at {worker} {has}. Install Kauri {VERSION} on every worker.")


def _submit(client: Any, ledger: Ledger) -> "asyncio.Future[list[None]]":
    from distributed import KilledWorker

    name, futures = f"kauri-{uuid.uuid4().hex}", []
    # Found by name on a worker, so that the scheduler needs no Kauri.
    perform = client.submit(
        resolve_name, f"{perform_elsewhere.__module__}:{perform_elsewhere.__name__}", key=f"{name}-code"
    )
    for place, data in enumerate(dict.fromkeys(order.data for order in ledger.orders)):
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of large data in a task
            # As a task it stays with the scheduler. Scattered data would be lost with its worker.
            # Dask would pickle it too, but then the scheduler would need Kauri to read the task.
            sent = client.submit(pickle.loads, pickle.dumps(data), key=f"{name}-data-{place}")
        pieces = [asdict(order.piece) for order in ledger.orders if order.data is data]
        keys = [f"{name}-{place}-{index}" for index in range(len(pieces))]
        futures += client.map(operator.call, [perform] * len(keys), [sent] * len(keys), pieces, key=keys)

    async def collect(order: WorkOrder, future: Any) -> None:
        try:
            outcome = await future
        except KilledWorker:
            outcome = Outcome(failure="Every worker that tried this task has stopped. The task may need more memory.")
        except Exception as error:
            if client.status != "running" or future.cancelled():
                raise ConnectionError from None
            outcome = Outcome(failure=f"A worker failed ({type(error).__name__}: {error}).")
        ledger.enter(order, outcome)

    return asyncio.gather(*map(collect, ledger.orders, futures))


async def _watch(client: Any, ledger: Ledger, run: Run) -> None:
    pending = _submit(client, ledger)
    try:
        while not pending.done():
            if client.status != "running":
                raise ConnectionError
            with suppress(TimeoutError):  # a scheduler that has just gone would be asked again and again
                if not await asyncio.wait_for(client.nthreads(), 1):
                    run.announce("waiting for a worker")
                    run.warn(
                        "The Dask scheduler has no workers, so the experiment waits. Start one with `dask worker`."
                    )
            await asyncio.wait([pending], timeout=1)
        pending.result()
    finally:
        await _drop(pending)


async def _stoppable(work: Awaitable[Answer], run: Run) -> Answer:
    pending = asyncio.ensure_future(work)
    try:
        while not pending.done():
            run.check()
            await asyncio.wait([pending], timeout=0.1)
        return pending.result()
    finally:
        await _drop(pending)


async def _drop(pending: "asyncio.Future[Any]") -> None:
    pending.cancel()
    await asyncio.gather(pending, return_exceptions=True)
