from dataclasses import dataclass, replace

from algorithms.core import Accepts, Dataset, Model, Run
from algorithms.filters.filtered import FilteredModel, Filtering
from algorithms.filters.skewing import restores_shares
from algorithms.meta.wrappers.calibrated import asks_for_calibration, fit_calibrated
from algorithms.meta.wrappers.cost_sensitive import with_positive_named
from algorithms.meta.wrappers.with_range import WithRange


@dataclass(frozen=True, kw_only=True)
class Filtered(Filtering):
    """Apply filters to the training rows, and then train a learner on the result.

    In cross-validation, the filters learn from the training rows of each fold only, so the score is fair. The saved
    model applies the filters to new rows by itself.
    """

    family = "Wrappers"
    aliases = ("FilteredClassifier", "AttributeSelectedClassifier")
    accepts = Accepts("both", unlabelled=True)
    example = "Filtered(filters=[Impute(), Discretize()], base=NaiveBayes())"

    def _fit(self, data: Dataset, run: Run) -> Model:
        if asks_for_calibration(self) or any(map(restores_shares, self.filters)):
            return fit_calibrated(self, data, run)  # which fits the filters again in its inner folds
        if isinstance(self.base, WithRange):  # likewise, or a step could hide some of the errors
            return replace(self.base, base=replace(self, base=self.base.base)).fit(data, run.part(1))
        stages, filtered = self.fit_filters(data, run.part(0.2))
        return FilteredModel(data.schema, stages, with_positive_named(self.base, data).fit(filtered, run.part(0.8)))
