"""Remake the pictures of the method pages: python3 start.py --tool test pytest scripts/draw_method_pictures.py

Each is one of Kauri's own charts, drawn as "Save picture" draws it.
"""

from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QSizeF

from algorithms import registry
from algorithms.core import Learner, Run
from algorithms.unsupervised.method import Unsupervised
from kauri_io import read
from tests.conftest import *  # noqa: F403
from tests.gui.conftest import user  # noqa: F401
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.picture_formats import PIXELS_PER_INCH, as_image, as_png
from workbench.gui.exhibits.registry import widget_for, widget_type
from workbench.views.catalog import offered_views
from workbench.views.data.boundary import Boundary, Plane
from workbench.views.results.viewing import viewer_of

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
SIZE = QSizeF(600, 340)
MOST_BYTES = 60_000


def view(sample, notation, name, kind=Learner, **settings):
    """The first picture in a view of the model of all the sample's rows."""
    data = read(f"sample:{sample}")
    model = registry.parse(notation, kind).fit(data)
    views = {each.name: each for each in offered_views(model)}
    assert name in views, list(views)
    exhibits = views[name].build(viewer_of(model, Run(), data, None, settings))
    return next(exhibit for exhibit in exhibits if widget_type(exhibit).is_picture)


def boundary(sample, notation, x, y):
    """The chart of Boundary, in Visualize."""
    data, learner, run = read(f"sample:{sample}"), registry.parse(notation, Learner), Run()
    plane = Plane.of(data, data.schema.index(x), data.schema.index(y), learner, run)
    *_, finest = Boundary.of(learner, plane, run).charts(run)
    return finest


INSECT = "abdomen_length", "antenna_length"
PETAL = "petallength", "petalwidth"
PICTURES = {
    "trees": partial(view, "tennis", "C45()", "Tree"),
    "model-trees": partial(boundary, "auto", "M5()", "weight", "mpg"),
    "rules": partial(boundary, "iris", "RIPPER()", *PETAL),
    "baselines": partial(boundary, "iris", "OneR()", *PETAL),
    "bayes": partial(view, "iris", "NaiveBayes()", "Densities"),
    "bayes-network": partial(view, "tennis", 'BayesNet(structure="tan")', "Graph"),
    "neighbours": partial(view, "insects", "KNN(k=3)", "Neighbours"),
    "linear": partial(boundary, "auto", "LinearRegression()", "weight", "mpg"),
    "fisher": partial(boundary, "insects", "FisherDiscriminant()", *INSECT),
    "svm": partial(boundary, "insects", "SVM(cost=100)", *INSECT),
    "mlp": partial(view, "insects", "MLP(hidden=[3])", "Network"),
    "ensembles": partial(view, "tennis", "AdaBoostM1(rounds=10)", "Rounds"),
    "boosting": partial(view, "auto", "GradientBoosting(leaves=4)", "Rounds"),
    "additive": partial(view, "auto", "Additive()", "One term"),
    "tuned": partial(view, "iris", 'Tuned(base=KNN(), grid={"k": [1, 5, 15, 45]})', "Settings tried"),
    "components": partial(view, "iris", "Filtered(filters=[PrincipalComponents()], base=KNN())", "Components"),
    "text": partial(view, "news", 'Filtered(filters=[Words()], base=NaiveBayes(numeric="counts"))', "Typical words"),
    "clusters": partial(view, "iris", "KMeans(k=3)", "Map", Unsupervised),
    "associations": partial(view, "baskets", "Apriori(min_support=0.1, min_confidence=0.5)", "Plot", Unsupervised),
}


@pytest.mark.parametrize("name", PICTURES)
def test_draw(name, user):  # noqa: F811
    widget = widget_for(PICTURES[name](), Scope(user.context))
    user.qtbot.addWidget(widget)
    widget.resize(SIZE.toSize())
    widget.show()
    user.wait()
    image = as_image(widget.drawing(SIZE, next(iter(widget.variants), "")), PIXELS_PER_INCH)
    picture = as_png(image)
    assert len(picture) < MOST_BYTES
    (IMAGES / f"method-{name}.png").write_bytes(picture)
