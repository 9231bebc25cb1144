"""Find groups of similar rows, name them, and add them to the data."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QScrollArea, QWidget

from algorithms import KMeans
from algorithms.core import KauriError, wording
from algorithms.unsupervised.clusters.clusterer import Clusterer
from algorithms.unsupervised.clusters.model import MOST_DESCRIBED, ClusterModel
from algorithms.unsupervised.clusters.profiles import in_words
from algorithms.unsupervised.method import Unsupervised
from workbench.gui import opening
from workbench.gui.context import Context
from workbench.gui.tabs.unsupervised import UnsupervisedTab
from workbench.gui.widgets.basic import Combo, boxed, button, column, label, named, ok_and_cancel, row
from workbench.state.clustering import before_cluster_column, suggested_comparison, with_cluster_column
from workbench.state.document import Document
from workbench.state.results import Result

PROMPT = "Press Start (Ctrl+Enter) to find groups of similar rows.\nKauri chooses how many, unless you give k."


class ClusterTab(UnsupervisedTab):
    def __init__(self, context: Context) -> None:
        super().__init__(context, Clusterer, KMeans(), PROMPT)
        self.compared = Combo("Compare with")
        self.compared.setWhatsThis(
            "Compare with\n\nThis attribute is not used to find the clusters. Afterwards they are compared with it."
        )
        self._offered: list[str | None] = [None]
        self._followed: tuple[str, str | None] = "", None  # the data and the target that the box was last set for
        line = self.chooser.line
        line.insertWidget(line.indexOf(self.chooser.options_button) + 1, label("Compare with", "muted"))
        line.insertWidget(line.indexOf(self.start_button), self.compared)
        self.name_button = button("Name the clusters", self._name)
        self.add_button = button("Add as a column", self._add_column, help="Add each row's cluster to the data")
        self.pane.add_below_list(boxed(column(self.name_button, self.add_button, gap=4)))
        context.document_changed.connect(self._offer_attributes)
        context.chosen_changed.connect(self._enable)
        self._offer_attributes()
        self._enable()

    def target(self, document: Document) -> str | None:
        return self._offered[self.compared.currentIndex()]

    def work(self, document: Document, method: Unsupervised[Any]) -> partial[Result]:
        return super().work(before_cluster_column(document), method)

    def reuse(self, result: Result) -> None:
        super().reuse(result)
        if result.rows is not None and result.rows.schema.target_name in self._offered:
            self.compared.setCurrentIndex(self._offered.index(result.rows.schema.target_name))

    def _offer_attributes(self) -> None:
        """The user's choice stays until other data is opened, or another target is chosen."""
        document, chosen = self.context.document, self._offered[max(self.compared.currentIndex(), 0)]
        attributes = document.data.schema.attributes if document else ()
        self._offered = [None, *(attribute.name for attribute in attributes if attribute.is_learnable)]
        suggested = (document.source, suggested_comparison(document)) if document else ("", None)
        if suggested != self._followed:
            self._followed = suggested
            _, chosen = suggested
        place = self._offered.index(chosen) if chosen in self._offered else 0
        self.compared.fill(["none" if name is None else name for name in self._offered], place)

    def _enable(self) -> None:
        result = self.context.result
        is_clustering = result is not None and result.rows is not None and isinstance(result.model, ClusterModel)
        self.name_button.setEnabled(is_clustering)
        self.add_button.setEnabled(is_clustering)

    def _add_column(self) -> None:
        context, result = self.context, self.context.result
        assert result is not None

        def offer_saving() -> None:
            text = f"The data now has a new attribute with each row's cluster. {self.banner.text()}".strip()
            self.banner.say(text, remedies={"Save the data": partial(opening.save_data, context, self)})

        context.change("Add the clusters as a column", partial(with_cluster_column, result), offer_saving)

    def _name(self) -> None:
        result = self.context.result
        assert result is not None and isinstance(result.model, ClusterModel)
        dialog = NamesDialog(result.model, self)
        if dialog.exec() and dialog.model.names != result.model.names:
            changed = replace(result, model=dialog.model)
            self.context.swap_results("Name the clusters", [result], [changed])
        dialog.deleteLater()


class NamesDialog(QDialog):
    """A line for each cluster, with what sets it apart. `model` has the new names once it is accepted."""

    def __init__(self, model: ClusterModel, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Name the clusters")
        self.model, self.lines = model, list[QLineEdit]()
        form = QFormLayout()
        for cluster, name in enumerate(model.names[: min(model.count, MOST_DESCRIBED)]):
            self.lines.append(named(QLineEdit(name), f"Name of cluster {cluster + 1}"))
            words = f"{wording.count(float(model.sizes[cluster]), 'row')}: {in_words(model.profiles, cluster)}"
            form.addRow(self.lines[-1], label(words, "muted", wrap=True))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(boxed(row(form)))
        self._complaint = label(role="error", wrap=True)
        buttons = ok_and_cancel(self.accept, self.reject)
        self.setLayout(column((scroller, 1), self._complaint, buttons, margin=10))
        self.resize(720, min(120 + 50 * len(self.lines), 560))

    def accept(self) -> None:
        names = [line.text() for line in self.lines]
        try:
            self.model = self.model.named([*names, *self.model.names[len(names) : self.model.count]])
        except KauriError as error:
            self._complaint.setText(str(error))
        else:
            super().accept()
