"""Find the items that occur together, in a table or in order lines."""

from dataclasses import replace

from algorithms import Apriori
from workbench.gui.context import Context
from workbench.gui.tabs.unsupervised import UnsupervisedTab
from workbench.gui.widgets.basic import Combo, boxed, label, row, tip
from workbench.state.results import Result

PROMPT = (
    "Press Start to find the items that occur together.\n"
    "If each row is one item of an order, first choose the Basket and the Item."
)


class AssociateTab(UnsupervisedTab):
    """The boxes Basket and Item show the options of the same names, and stay in step with the notation."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, Apriori, Apriori(), PROMPT)
        self.basket, self.item = Combo("Basket", widest=150), Combo("Item", widest=150)
        self.basket.setToolTip(tip("The attribute that shows which rows belong together, such as the order number."))
        self.item.setToolTip(tip("The attribute that names the item, such as the product."))
        self._names: list[str | None] = [None]
        self._item_box = boxed(row(label("Item", "muted"), self.item, gap=6))
        place = self.chooser.line.indexOf(self.chooser.options_button)
        self.chooser.line.insertWidget(place, boxed(row(label("Basket", "muted"), self.basket, self._item_box, gap=6)))
        self.basket.currentIndexChanged.connect(self._boxes_changed)
        self.item.currentIndexChanged.connect(self._boxes_changed)
        self.chooser.changed.connect(self._show_boxes)
        context.document_changed.connect(self._follow_data)
        self._follow_data()

    def reuse(self, result: Result) -> None:
        super().reuse(result)
        self._show_boxes()

    def _follow_data(self) -> None:
        document, method = self.context.document, self.chooser.value
        self._names = [None, *(document.shown.schema.names if document else ())]
        if method is not None and not {method.basket, method.item} <= set(self._names):
            self.chooser.set_value(replace(method, basket=None, item=None))
        self._show_boxes()

    def _show_boxes(self) -> None:
        method, names = self.chooser.value or Apriori(), self._names
        for box, chosen, none in ((self.basket, method.basket, "each row"), (self.item, method.item, "choose…")):
            box.fill([name or none for name in names], names.index(chosen) if chosen in names else 0)
            box.setEnabled(self.chooser.value is not None)
        self._item_box.setVisible(method.basket is not None or method.item is not None)

    def _boxes_changed(self) -> None:
        basket = self._names[self.basket.currentIndex()]
        item = None if basket is None else self._names[self.item.currentIndex()]
        self.chooser.set_value(replace(self.chooser.value, basket=basket, item=item))
        self._item_box.setVisible(basket is not None)
