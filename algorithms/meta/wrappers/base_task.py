"""The check that a wrapper's base predicts what the wrapper needs."""

from algorithms.core import Learner, OptionError, Task


def require_base_task(wrapper: str, base: Learner, task: Task) -> None:
    if task not in base.tasks():
        raise OptionError(f"{wrapper} needs a base that predicts a {task}, not {base.limited_by}.", "base")
