"""A result as Python or as commands that make it again."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from algorithms import Rename, Retype
from algorithms.core import KauriError, Learner, wording
from algorithms.core.filter import Edit, Filter
from algorithms.core.options import write_value
from algorithms.evaluation.protocols import Protocol
from algorithms.unsupervised.method import Unsupervised, UnsupervisedModel
from kauri_io.reading import SEPARATORS, ReadOptions
from workbench.state.flags import arguments_of, flag_of
from workbench.state.results import NewFile, Result

MODEL_FILE = "model.kauri"
PASTED = "This result was made from a pasted table. Save the data, open that file and run it again."


def as_python(result: Result) -> str:
    """It leaves `result`, or `predictions`, or `model` for whatever comes next."""
    if result.is_unsupervised and result.recipe:
        return _method_as_python(result)
    names, readers, lines, new = set[str](), set[str](), [], result.new_file
    seed = result.evaluation.seed if result.evaluation else result.model.origin.seed
    blocks = _blocks(result.evaluation.protocol) if result.evaluation else {}
    if result.recipe is None:
        readers.add("load_model")
        lines.append(f"model = load_model({write_value(_model_file(result))})")
    else:
        file, options, edits, learner = _training(result)
        names |= {part.type_name for made in (learner, *edits) for part in made.walk()}
        readers.add("read")
        lines.append(f"data = read({_arguments([write_value(file)], _reading(options))})")
        lines += [*(f"data = {edit}.apply(data)" for edit in edits), f"learner = {learner}"]
        if new:
            inner = {name: value for name, value in blocks.items() if name != "duplicates"}
            lines.append(f"model = learner.fit({_arguments(['data'], inner | {'seed': seed})})")
    judged, budget = _judging(result), _budgeting(result)
    budget_call = f"Budget({_arguments([], budget)})"
    absent = {"allow_absent": new.allow_absent} if new and new.allow_absent else {}
    if new:
        readers.add("read")
        mapped = _reading(new.layout) | ({"renames": new.renames} if new.renames else {})
        lines.append(f"new = read({_arguments([write_value(new.file), 'like=model'], mapped | absent)})")
    if result.evaluation:
        names.add("evaluate")
        if new is None:
            call = _arguments(["learner", "data"], _testing(result.evaluation.protocol) | {"seed": seed} | judged)
        elif "duplicates" in blocks:
            call = _arguments(["learner", "data", "test=new"], blocks | absent | {"seed": seed} | judged)
        else:
            call = _arguments(["model", "new"], absent | judged)
        shown = (
            'f"accuracy {result.measures.accuracy:.4f}"'
            if result.model.schema.classes
            else 'f"RMSE {result.measures.rmse:.6g}"'
        )
        lines += [f"result = evaluate({call})", "print(result.model)", f"print({shown})"]
        if (criterion := result.evaluation.criterion).key not in ("accuracy", "rmse"):
            lines.append(f'print(f"{criterion.key} {{result.score():.4f}}")')
        if result.evaluation.cost is not None:
            lines.append('print(f"cost {result.cost:.10g}")')
        if budget:
            names |= {"Budget", "budget_outcome"}
            lines.append(f"print(budget_outcome(result, {budget_call}))")
    elif new and budget:
        names |= {"Budget", "scored_list"}
        lines.append(f"model = model.with_budget({budget_call})")
        lines += [f"predictions = scored_list({_arguments(['model', 'new'], absent)})", "print(predictions.to_frame())"]
    elif new:
        lines += [f"predictions = model.predict({_arguments(['new'], absent)})", "print(predictions.to_frame())"]
    else:
        lines.append("print(model)")
    imports = [
        f"from {package} import {', '.join(sorted(wanted))}"
        for package, wanted in (("algorithms", names), ("kauri_io", readers))
        if wanted
    ]
    return "\n".join([*imports, "", *lines, ""])


def as_command(result: Result) -> str:
    if result.is_unsupervised and result.recipe:
        file, options, edits, method, filters = _discovery(result)
        named = {"edit": edits, "filter": filters, "method": method, "seed": result.model.origin.seed}
        return _line(method.command, file, *_flags(_reading(options) | named))
    return " ".join([_command(result), *_flags(_judging(result))])


def _method_as_python(result: Result) -> str:
    file, options, edits, method, filters = _discovery(result)
    names = {part.type_name for made in (method, *edits, *filters) for part in made.walk()}
    steps = {"filters": filters} if filters else {}
    lines = [
        f"from algorithms import {', '.join(sorted(names))}",
        "from kauri_io import read",
        "",
        f"data = read({_arguments([write_value(file)], _reading(options))})",
        *(f"data = {edit}.apply(data)" for edit in edits),
        f"model = {method}.fit({_arguments(['data'], steps | {'seed': result.model.origin.seed})})",
        "print(model)",
    ]
    return "\n".join([*lines, ""])


def _discovery(result: Result) -> tuple[str, ReadOptions, list[Edit], Unsupervised[Any], list[Filter]]:
    recipe, method, model = result.recipe, result.method, result.model
    assert recipe is not None
    if not recipe.file:
        raise KauriError(PASTED)
    if result.rows is None or method is None or not isinstance(model, UnsupervisedModel):
        raise KauriError("Copy the result whose model scored this file, or save the model and use kauri predict.")
    target = result.rows.schema.target.original_name if result.rows.schema.has_target else None
    options = replace(recipe.options, target=target, no_target=target is None)
    return recipe.file, options, list(recipe.edits), method, list(model.filters)


def _judging(result: Result) -> dict[str, object]:
    return {"measure": result.evaluation.measure} if result.evaluation and result.evaluation.measure else {}


def _budgeting(result: Result) -> dict[str, object]:
    """The options of the model's budget that differ from their defaults."""
    budget = result.model.origin.budget
    if budget is None:
        return {}
    given = {each.name: getattr(budget, each.name) for each in fields(budget)}
    return {each.name: given[each.name] for each in fields(budget) if given[each.name] != each.default}


def _budget_flags(result: Result) -> list[str]:
    flags = {"rows": "top", "positive": "class"}
    return [f"--{flags.get(name, name)}={value}" for name, value in _budgeting(result).items()]


def _command(result: Result) -> str:
    new, evaluation = result.new_file, result.evaluation
    if result.recipe is None:
        if new is None:
            return _line("show", _model_file(result))
        start = (
            ["evaluate", new.file, "--model", _model_file(result)]
            if evaluation
            else ["predict", _model_file(result), new.file]
        )
        return _line(*start, *_matching(new))
    file, options, edits, learner = _training(result)
    seed = evaluation.seed if evaluation else result.model.origin.seed
    words = [file, *_flags(_reading(options)), *_flags({"edit": edits, "learner": learner, "seed": seed})]
    words += _budget_flags(result)
    if new is None:
        return _line("evaluate", *words, *_flags(_testing(evaluation.protocol) if evaluation else {}))
    # The new file is read by its own guesses, as in the window, so the training file's flags stay apart.
    later = ["evaluate", new.file, "--model", MODEL_FILE] if evaluation else ["predict", MODEL_FILE, new.file]
    is_read_alike = not edits and not _reading(new.layout) and _reading(options).keys() <= {"target", "types", "ids"}
    if evaluation and (is_read_alike or evaluation.protocol.duplicates):
        return _line("evaluate", *words, "--test", new.file, *_flags(_blocks(evaluation.protocol)), *_matching(new))
    words += _flags(_blocks(evaluation.protocol) if evaluation else {})
    return f"{_line('train', *words, '--output', MODEL_FILE)} && {_line(*later, *_matching(new))}"


def _model_file(result: Result) -> str:
    if not result.model_file:
        raise KauriError("No file holds this model with its new costs, budget or ranges. Save it, and load that file.")
    return result.model_file


def _training(result: Result) -> tuple[str, ReadOptions, list[Edit], Learner]:
    """The target is named as the file names it, and whole numbers are settled as the window settled them."""
    recipe, learner = result.recipe, result.learner
    assert recipe is not None
    if not recipe.file:
        raise KauriError(PASTED)
    if learner is None:
        raise KauriError(f"This version cannot read the notation {wording.shorten(result.model.origin.learner)}.")
    edits, target = list(recipe.edits), result.model.schema.target.name
    if recipe.task:
        edits.append(Retype(attribute=target, type="nominal" if recipe.task == "class" else "numeric"))
    for edit in reversed(recipe.edits):
        target = edit.attribute if isinstance(edit, Rename) and edit.to == target else target
    return recipe.file, replace(recipe.options, target=target, no_target=False), edits, learner


def _reading(options: ReadOptions) -> dict[str, object]:
    of_a_model = ("like", "allow_absent", "renames")
    given = {each.name: getattr(options, each.name) for each in fields(options) if each.name not in of_a_model}
    given["separator"] = SEPARATORS.get(options.separator or "", options.separator)
    return {name: value for name, value in given.items() if value is not False and value not in (None, {}, ())}


def _testing(protocol: Protocol) -> dict[str, object]:
    amount = int(protocol.amount) if protocol.amount % 1 == 0 else protocol.amount
    chosen: dict[str, object] = {protocol.mode: amount if protocol.mode in ("cv", "split", "bootstrap") else True}
    return chosen | _blocks(protocol) | ({"filters_on_all": True} if protocol.filters_on_all else {})


def _blocks(protocol: Protocol) -> dict[str, object]:
    ways = {"group": protocol.group, "time": protocol.time, "duplicates": protocol.duplicates}
    return {name: value for name, value in ways.items() if value}


def _matching(new: NewFile) -> list[str]:
    mapped = {name: column for column, name in new.renames.items()}
    return _flags(_reading(new.layout) | {"map": mapped, "allow_absent": new.allow_absent})


def _arguments(first: list[str], named: Mapping[str, object]) -> str:
    return ", ".join([*first, *(f"{name}={write_value(value)}" for name, value in named.items())])


def _flags(named: Mapping[str, object]) -> list[str]:
    words = []
    for name, value in named.items():
        flag = flag_of(name)
        if value is True:
            words.append(flag)
            continue
        for argument in arguments_of(value):
            words += [f"{flag}={argument}"] if argument.startswith("-") else [flag, argument]
    return words


def _line(*words: str) -> str:
    return subprocess.list2cmdline(["kauri", *words]) if os.name == "nt" else shlex.join(["kauri", *words])
