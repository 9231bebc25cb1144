"""The one way to compile a kernel. Importing this loads numba, so only `*_kernels` modules do.

A kernel whose name starts with an underscore is a step of others, and is compiled only as a part of them.
From another file a kernel calls only a `shared_kernel`, imported by name: numba's cache would keep the old code of any
other callee. It keeps imported constants too, so whoever changes one must also edit the kernel files that read it.
A kernel checks no bounds and cannot see a stop, so it gets checked input and returns often.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler import Compiler
from numba.core.typing.templates import infer_global

from algorithms.core.jit_cache import ForgivingCache
from algorithms.core.jit_steps import StepCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

_EVERY_KERNEL = {"error_model": "numpy", "no_cfunc_wrapper": True}
_COUNTING = {"_nrt": True, "forceinline": False}
# `_nrt` is private to numba, whose version pyproject.toml therefore caps.
# Without it, a random forest takes about 1.7 times as long on one thread.
_LEAN = {"_nrt": False, "forceinline": True}
# It replaces private methods, so any other version of numba compiles in its own, slower way.
_STEP_COMPILER = StepCompiler if numba.version_info.short == (0, 68) else Compiler

_shared_kernels: list[Callable[..., Any]] = []
_steps: list[Callable[..., Any]] = []  # numba holds them only weakly


def kernel(function: Function) -> Function:
    return _compiled(function, **_COUNTING)


def lean_kernel(function: Function) -> Function:
    """For a kernel that neither makes nor returns an array, so that it need not count references.

    Counting costs two atomic operations per array and call, on memory that threads then fight over.
    It is inlined too, since a call copies every field of every array in its arguments.
    """
    return _compiled(function, **_LEAN)


def shared_kernel(function: Function) -> Function:
    """A lean step that kernels of other files may call. It calls only steps of its own file."""
    _shared_kernels.append(function)
    return _step(function, **_LEAN)


def awaits_cache(kernel: Any) -> bool:
    """Whether the kernel has yet to be compiled, and other processes could then load it."""
    return not kernel.signatures and isinstance(kernel._cache, ForgivingCache) and kernel._cache.is_empty()


def _step(function: Function, **options: bool) -> Function:
    """Python calls a step uncompiled, which spares compiling the code that would unpack its arguments."""
    compiled = numba.njit(pipeline_class=_STEP_COMPILER, no_cpython_wrapper=True, **_EVERY_KERNEL, **options)(function)
    _steps.append(compiled)
    infer_global(function, numba.types.Dispatcher(compiled))
    return function


def _compiled(function: Function, **options: bool) -> Function:
    if function.__name__.startswith("_"):
        return _step(function, **options)
    dispatcher = numba.njit(nogil=True, **_EVERY_KERNEL, **options)(function)
    with suppress(RuntimeError, OSError):  # no folder can be written, so each process compiles for itself
        dispatcher._cache = ForgivingCache(function, _shared_kernels)
    return cast(Function, dispatcher)
