"""How a model decides: its tree, its main rules, and the columns that matter."""

from dataclasses import replace

import numpy as np

from algorithms.core import Array, Column, Dataset, KauriError, Model, Run, Table, wording
from algorithms.evaluation.costing import amount
from algorithms.evaluation.policy import policy_of
from algorithms.export.dot import deciding_tree
from algorithms.inspection.answers import output_of_interest
from algorithms.learners.rules.cubist.model import CubistModel
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.one_r import OneRModel
from algorithms.learners.trees.model_trees.m5_model import ModelTree
from algorithms.learners.trees.structure.model import AnyTree, NumberTree, TreeModel
from algorithms.learners.trees.structure.tree import LEAF
from algorithms.meta.auto.board import AutoModel
from algorithms.meta.wrappers.cost_model import overruling
from algorithms.meta.wrappers.layers import calibrated_part, layers, steps_of
from algorithms.meta.wrappers.log_target import LogTargetModel
from algorithms.meta.wrappers.tuned import TunedModel
from workbench.state.report.blocks import Block, Heading, Paragraph, Picture, ReportTable
from workbench.state.report.finding import value_text
from workbench.state.results import Result
from workbench.views.base.viewer import Viewer, find_view
from workbench.views.catalog import inner_viewer, views_of
from workbench.views.explaining.dependence import dependence_chart
from workbench.views.results.importance import NO_HELD_OUT_ROWS, caution_text, held_out_importance
from workbench.views.results.importance_chart import clear_first, importance_chart, method_text, verdict_text
from workbench.views.trees.missing import missing_remark
from workbench.views.trees.picture import TreePicture
from workbench.views.wrappers.leaderboard import FLATTERS, board_picture, tried_text
from workbench.views.wrappers.real_rows import in_inner_columns, is_balanced, recounted
from workbench.views.wrappers.tuning import tried_table

MOST_RULES = MOST_COLUMNS = 10
MOST_NAMES = 20
MOST_DEPENDENCES = 3
LONGEST_RULE = 600  # characters


def workings(result: Result, run: Run, level: int) -> list[Block]:
    blocks = [*_choosing(result.model, level), *_decisions(result, run.part(0.1), level)]
    if result.model.uses():
        blocks += [Heading("Which attributes matter", level), *_importance(result, run.part(0.9), level)]
    return blocks


def _choosing(model: Model, level: int) -> list[Block]:
    blocks: list[Block] = []
    for layer in layers(model):
        if isinstance(layer, AutoModel):
            chart, table = board_picture(layer, "").parts
            blocks += [Paragraph(f"{tried_text(layer.board)} {FLATTERS}"), _as_listed(table.table())]
            blocks.append(Picture(chart, "Each point is a learner. Lower is better, and further left is smaller."))
        elif isinstance(layer, TunedModel) and layer.options:
            blocks += [Paragraph(f"{layer.text()} {FLATTERS}"), _as_listed(tried_table(layer), MOST_RULES)]
    return [Heading("How it was chosen", level), *blocks] if blocks else []


def _as_listed(table: Table, most: int | None = None) -> ReportTable:
    rows = [[column.cell(row) for column in table.columns] for row in range(len(table))[:most]]
    texts = tuple(place for place, column in enumerate(table.columns) if column.style == "text")
    return ReportTable([column.title for column in table.columns], rows, texts)


def _log_part(model: Model) -> LogTargetModel | None:
    return next((layer for layer in layers(model) if isinstance(layer, LogTargetModel)), None)


def _decisions(result: Result, run: Run, level: int) -> list[Block]:
    model, inner = result.model, result.model.inner
    blocks: list[Block] = [Heading("How it decides", level)]
    if stages := steps_of(model):
        steps = "; ".join(f"{stage.notation.partition('(')[0]} ({stage.fitted.summary()})" for stage in stages)
        blocks.append(Paragraph(f"The data is first prepared: {steps}. Values below are as these steps leave them."))
    if logged := _log_part(model):
        blocks.append(Paragraph(f"{logged.text()} Any tree below shows the logarithm."))
    tree, real, viewer = deciding_tree(model), None, result.viewer(run, {})
    if is_balanced(model) and viewer.has_training:
        real = in_inner_columns(model, viewer.training(), run)
        tree = recounted(tree, real, run) if isinstance(tree, TreeModel) else tree
    if calibrated := calibrated_part(model):
        blocks.append(Paragraph(calibrated.text()))
        if calibrated.balanced and real is None:
            counted = "weighted rows" if calibrated.by_costs else "balanced classes"
            blocks.append(Paragraph(f"Any counts and shares below are those of the {counted}."))
    if tree and len(tree.tree) > 1:
        caption = "Start at the first box, and follow the branches that fit the row until you reach a prediction."
        if tree.tree.leaves > 6:
            caption += ' A box such as "+2 leaves" stands for a part that did not fit.'
        means = isinstance(tree, ModelTree) and NumberTree(tree.schema, tree.tree, "", tree.means, tree.deviations)
        blocks.append(Picture(TreePicture(tree.title, means or tree), caption))
    view = find_view(views_of(tree or inner), "rules")
    if view and (tree is None or len(tree.tree) > 1):
        heading = [Heading("The main rules", level)] if isinstance(blocks[-1], Picture) else []
        blocks += [*heading, *_rules(model, tree or inner, view.build(Viewer(run))[0].table(), real)]
        if tree and (remark := missing_remark(tree, inner_viewer(model, result.viewer(run, {})))):
            blocks.append(Paragraph(remark, "aside"))
        return blocks
    if not inner.uses():
        return [*blocks, Paragraph("It makes the same prediction for every row.")]
    names = [model.schema[index].name for index in model.uses()]
    text = f"It has no short list of rules. It combines {wording.count(len(names), 'attribute')}."
    return [*blocks, Paragraph(f"{text} They are {wording.listing(names, MOST_NAMES)}.")]


def has_formulas(model: Model) -> bool:
    return isinstance(model, CubistModel) or (isinstance(model, ModelTree) and model.linear)


def _rules(model: Model, inner: Model, table: Table, real: Dataset | None) -> list[Block]:
    """`real` has the training rows as they were before any balancing."""
    columns, target = table.keyed_columns(), model.schema.target
    sizes = np.array(columns["rows"].values, np.float64)
    chosen = np.argsort(-sizes, kind="stable")[:MOST_RULES]
    which = ""
    if len(chosen) < len(sizes):
        which = f"The {len(chosen)} of its {len(sizes):,} rules that cover the most rows. "
    if isinstance(inner, RuleModel) and inner.strategy == "first":
        chosen, how = np.sort(chosen), "The first rule that covers a row decides."
    elif isinstance(inner, RuleModel | CubistModel):
        how = "Several rules can cover a row, and then they decide together."
    else:
        how = "Only one rule covers each row."
    if isinstance(inner, CubistModel) and len(inner.members) > 1:
        how += f" These are from the first of {len(inner.members)} sets of rules, whose predictions are averaged."
    titles = ["If", "Then", "Rows"]
    if target.values:
        counts, policy = np.asarray(columns["classes"].values)[chosen], policy_of(model)
        if real is not None and table.pick and not isinstance(inner, AnyTree):  # a tree has been counted again
            counts = np.array([real.take(table.pick(rule)(real)).class_counts() for rule in chosen.tolist()])
            sizes[chosen] = counts.sum(axis=1)
        answers = _answers(inner, columns["then"], model)[chosen]
        if policy:
            how += " To keep costs low, it may choose a class that is not the most probable one."
        titles.append("Accuracy")
        outcomes = [target.values[code] for code in answers]
        shares = counts[np.arange(len(chosen)), answers] / np.where(sizes[chosen] > 0, sizes[chosen], np.nan)
        more = [[wording.percent(share, 0)] for share in shares]
    else:
        then = columns["then"]
        means = np.asarray(then.values if then.sort_keys is None else then.sort_keys)[chosen]
        if logged := _log_part(model):
            means = logged.scale.amounts(means)
        outcomes, more = [f"about {value_text(mean, target)}" for mean in means], [[] for _ in chosen]
        if has_formulas(inner):
            how += " Each rule has a formula that refines the average shown here."
    rows = [
        [wording.shorten(columns["if"].cell(rule), LONGEST_RULE), outcome, _rows(sizes[rule]), *rest]
        for rule, outcome, rest in zip(chosen.tolist(), outcomes, more, strict=True)
    ]
    note = f"{which}{how} The figures are from the rows that it learnt from."
    return [Paragraph(note), ReportTable(titles, rows, (0, 1))]


def _rows(weight: float) -> str:
    return amount(round(weight) or weight)


def _answers(model: Model, then: Column, whole: Model) -> Array:
    """By line of the table of rules. Costs or a calibration change a rule's answer where it decides alone."""
    if isinstance(model, AnyTree):
        tree = model.tree
        return model.verdicts[[node for node, _ in tree.walk() if tree.attribute[node] == LEAF and tree.weight[node]]]
    decisions = None
    if isinstance(model, RuleModel) and model.strategy == "first":
        decisions = overruling(whole, np.vstack([model.amounts, model.default]))
    elif isinstance(model, OneRModel):
        decisions = overruling(whole, model.branch_scores)
    return np.asarray(then.values) if decisions is None else decisions


def _importance(result: Result, run: Run, level: int) -> list[Block]:
    try:
        found = held_out_importance(result.model, result.evaluation, result.viewer(run, {}))
    except KauriError as error:  # the rest of the report still holds
        return [Paragraph(str(error))]
    if found is None:
        return [Paragraph(NO_HELD_OUT_ROWS)]
    blocks: list[Block] = []
    leading = [found.names[place] for place in clear_first(found) if found.matters[place]]
    if leading and (chart := importance_chart(found)):
        blocks.append(Paragraph(f"The model relies on {wording.listing(leading, MOST_COLUMNS)}, strongest first."))
        blocks.append(Picture(chart, f"{method_text(found)} A line shows how uncertain the rise is."))
    else:
        blocks.append(Paragraph(method_text(found)))
    remarks = [
        caution_text(result.evaluation),
        verdict_text(found, MOST_NAMES),
        "Attributes with the same information can hide each other's importance. An important attribute is not always "
        "a cause.",
    ]
    return [*blocks, Paragraph(" ".join(filter(None, remarks))), *_dependence(result, leading, run, level)]


def _dependence(result: Result, names: list[str], run: Run, level: int) -> list[Block]:
    model, viewer, budget = result.model, result.viewer(run.part(0), {}), result.model.origin.budget
    if not names or not (viewer.has_training or viewer.has_held_out):
        return []
    rows = viewer.training() if viewer.has_training else viewer.held_out()
    output = model.schema.classes.index(budget.positive) if budget else output_of_interest(model)
    blocks: list[Block] = [Heading("How the prediction changes with them", level)]
    for name in names[:MOST_DEPENDENCES]:
        chart = dependence_chart(model, rows, model.schema.index(name), output, viewer)
        blocks.append(Picture(replace(chart, note=""), chart.note))
    return blocks
