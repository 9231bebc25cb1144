"""The search for one rule, step by step: a beam, or AQ's star."""

from functools import partial

import numpy as np

from algorithms.core import Column, Exhibit, Note, Table, first_highest, wording
from algorithms.core.conditions import antecedent_text
from algorithms.learners.rules.covering.aq import AQModel
from algorithms.learners.rules.covering.beam import BeamStep
from algorithms.learners.rules.covering.model import CoveringModel
from algorithms.learners.rules.covering.search_space import ANY_CLASS
from algorithms.learners.rules.rule import Rules
from workbench.views.base.viewer import Viewer

CANDIDATES_LISTED = 100
SCORE_NAMES = {
    "entropy": "minus the entropy",
    "laplace": "Laplace's estimate",
    "frequency": "the relative frequency",
    "m_estimate": "the m-estimate",
}


def beam_view(model: CoveringModel, viewer: Viewer) -> list[Exhibit]:
    if not len(model.rules):
        remedy = "" if model.search.significance is None else " With very few rows, try significance=None."
        return [Note("Search", "No rule was better than the default." + remedy)]
    data = viewer.training()
    rule = viewer.step("Rule", 1, len(model.rules), 1) - 1
    replay = model.replay(rule, data, CANDIDATES_LISTED, viewer.run)
    last = len(replay.steps) - 1
    number = viewer.step("Step", 0, last, min(last, 1))
    rows = wording.count(replay.rows, "row")
    aim = "any class" if replay.aim == ANY_CLASS else wording.quoted(model.schema.classes[replay.aim])
    note = f"Searching {rows} for a rule that predicts {aim}. The score is {SCORE_NAMES[model.search.heuristic]}."
    return [_step_table(model, f"Rule {rule + 1}, step {number} of {last}", replay.steps[: number + 1], note)]


def _step_table(model: CoveringModel, title: str, steps: list[BeamStep], note: str) -> Table:
    candidates, best = steps[-1]
    counts = np.array([candidate.counts for candidate in candidates])
    rules = Rules.of([c.conditions for c in candidates], first_highest(counts), counts, model.rules.totals)
    change = "starts as" if len(steps) == 1 else "stays" if best is steps[-2].best else "becomes"
    note += f" The best {change}: {antecedent_text(best.conditions, model.schema)} ({best.score:.3f})."
    if len(candidates) >= CANDIDATES_LISTED:
        note += f" Only the best {len(candidates):,} candidates are listed."
    beam = range(min(model.search.width, len(candidates)))
    fates = []
    for place, candidate in enumerate(candidates):
        holds = {"beam": place in beam, "best": candidate is best, "cannot be best": not candidate.acceptable}
        fates.append(", ".join(fate for fate, is_so in holds.items() if is_so))
    columns = [
        Column("Candidate", rules.sentences(model.schema)),
        Column("Score", np.array([candidate.score for candidate in candidates]) + 0.0, "probability"),
        Column("Rows", rules.cover, "weight", "The remaining rows that it covers."),
        Column("Classes", counts, "classes", "Those rows, by class.", model.schema.classes),
        Column("Fate", fates, help="A rule cannot be the best if its class is not the most common one in its rows."),
    ]
    return Table(title, columns, note, highlight=beam, pick=lambda row: partial(rules.covers, row))


def star_view(model: AQModel, viewer: Viewer) -> list[Exhibit]:
    if not len(model.rules):
        return [Note("Search", "No row can be distinguished from the rows of the other classes.")]
    data = viewer.training()
    rule = viewer.step("Rule", 1, len(model.rules), 1) - 1
    if (steps := model.star_steps(rule, data, viewer.run)) is None:
        return [Note("Search", "These are not the rows that the rules were learnt from.")]
    number = viewer.step("Step", 1, len(steps), 1)
    step = steps[number - 1]
    star, pair = step.star, data.take(np.array([step.seed, step.negative]))
    columns = [
        Column("Star", star.sentences(model.schema)),
        Column("New positives", step.gains, "weight", "Rows of the class that it covers and no earlier rule does."),
        Column("Negatives", star.cover - star.hits, "weight", "Rows of other classes that it still covers."),
        Column("Classes", star.counts, "classes", "All the rows covered, by class.", model.schema.classes),
    ]
    seed, other = pair.row_numbers
    note = f"Each rule covers the seed, row {seed:,}, and now excludes row {other:,}. The first is the best."
    title = f"Rule {rule + 1}, step {number} of {len(steps)}"
    table = Table(title, columns, note, highlight=[0], pick=lambda row: partial(star.covers, row))
    cells = [Column.of(*pair.fields()[index]) for index in (model.schema.require_target(), *model.schema.inputs)]
    return [
        table,
        Table("The two rows", [Column("Row", ["seed", "negative"]), *cells], row_numbers=pair.row_numbers),
    ]
