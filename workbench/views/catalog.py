"""The views of every model and step. One import here registers a family's."""

import workbench.views.associations.views
import workbench.views.bayes.views
import workbench.views.boosting.views
import workbench.views.clusters.views
import workbench.views.ensembles.views
import workbench.views.filters.components
import workbench.views.filters.subsets
import workbench.views.filters.views
import workbench.views.filters.words
import workbench.views.functions.views
import workbench.views.losses
import workbench.views.neighbours.views
import workbench.views.rules.views
import workbench.views.trees.views
import workbench.views.wrappers.by_regression
import workbench.views.wrappers.leaderboard
import workbench.views.wrappers.views
from workbench.views.general import main_view, offered_views
from workbench.views.registry import (
    exhibit_so_far,
    explanation_exhibits,
    inner_viewer,
    step_views,
    views_of,
    working_of,
)

__all__ = [
    "exhibit_so_far",
    "explanation_exhibits",
    "inner_viewer",
    "main_view",
    "offered_views",
    "step_views",
    "views_of",
    "working_of",
]
