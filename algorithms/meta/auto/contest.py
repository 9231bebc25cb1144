"""Try one learner after another on the same inner folds, and keep the standings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.core import Dataset, Floats, KauriError, Learner, Model, Predictions, Run
from algorithms.core.blocks import Fold
from algorithms.meta.auto.board import AutoCandidate, AutoModel, Leaderboard, parts_of
from algorithms.meta.auto.judge import Judge
from algorithms.meta.boosting.boosted_trees import BoostedTrees
from algorithms.meta.cross_fit import CrossFit, CrossFitter, greedy_shares
from algorithms.meta.ensembles.vote import VoteModel

FOLDS_BEFORE_DROPPING = 2
FAR_BEHIND = 1.1  # times the best loss
TRIAL_SHARE = 0.1  # a candidate that is far behind stays if this much of it improves the best
LEAST_SHARE = 0.06
NEARLY = 1.05  # times the best loss; within one standard error counts too
CLEARLY = 2.0  # standard errors behind the best


class AutoStandings(NamedTuple):
    """Published to the run after each candidate. After a stop, this is the best so far."""

    model: AutoModel
    held_out: Predictions  # of the inner folds; they flatter a little, since the model was chosen by them


@dataclass(frozen=True, eq=False)
class _Finisher:
    candidate: AutoCandidate
    model: Model
    held_out: Floats


class AutoContest:
    """The first learner is the baseline."""

    def __init__(self, data: Dataset, folds: Sequence[Fold], judge: Judge, planned: int, mixes: bool) -> None:
        self._data, self._folds, self._judge, self._planned, self._mixes = data, folds, judge, planned, mixes
        self._finishers: list[_Finisher] = []
        self._others: list[AutoCandidate] = []

    def enter(self, learner: Learner, run: Run) -> None:
        """A learner that cannot take the data is listed with its reason, and the others go on."""
        try:
            fitted = self._cross_fit(learner, run)
        except KauriError as error:
            if not self._finishers:
                raise
            self._others.append(AutoCandidate(learner.notation(), "failed", remark=str(error)))
            return
        run.check()
        loss, score = self._judge.shown_loss(fitted.held_out), self._judge.score(fitted.held_out)
        candidate = AutoCandidate(learner.notation(), "tested", loss, score, parts_of(fitted.model))
        if len(fitted.held_out) < len(self._judge.rows):
            self._others.append(replace(candidate, fate="dropped"))
        else:
            self._finishers.append(_Finisher(candidate, fitted.model, fitted.held_out))

    def standings(self, run: Run) -> AutoStandings:
        judge, finishers = self._judge, self._finishers
        shares = self._shares(run)
        mixed = np.tensordot(shares, [each.held_out for each in finishers], 1)
        ranked = sorted(range(len(finishers)), key=lambda place: judge.deciding_loss(finishers[place].held_out))
        listed = []
        for place in ranked:
            run.check()
            scores = finishers[place].held_out
            is_near = judge.shown_loss(scores) <= NEARLY * judge.shown_loss(mixed) or judge.margin(scores, mixed) <= 1
            listed.append(replace(finishers[place].candidate, share=float(shares[place]), is_nearly_best=is_near))
        board = Leaderboard((*listed, *self._others), judge.criterion.key, len(self._folds), self._planned)
        chosen = [place for place in np.argsort(-shares, kind="stable").tolist() if shares[place]]
        members, schema = tuple(finishers[place].model for place in chosen), self._data.schema.for_model
        base = members[0] if len(members) == 1 else VoteModel(schema, members, shares[chosen], True)
        return AutoStandings(AutoModel(schema, base, board), judge.predictions(mixed))

    def _shares(self, run: Run) -> Floats:
        judge, held_out = self._judge, [each.held_out for each in self._finishers]
        alone = np.eye(len(held_out))
        if not self._mixes:
            return np.asarray(alone[np.argmin([judge.deciding_loss(scores) for scores in held_out])])
        shares = greedy_shares(held_out, judge.deciding_loss, run)
        boosted = [place for place, each in enumerate(self._finishers) if isinstance(each.model, BoostedTrees)]
        if not boosted or judge.is_asked_for:
            return shares
        # The best of many mixes is partly lucky, so it replaces boosting only as far as its lead is clear.
        lead = np.clip(judge.margin(held_out[boosted[0]], np.tensordot(shares, held_out, 1)), 0, 100)
        trust = lead**2 / (lead**2 + 1)
        shares = trust * shares + (1 - trust) * alone[boosted[0]]
        shares[shares < LEAST_SHARE] = 0
        return np.asarray(shares / shares.sum())

    def _cross_fit(self, learner: Learner, run: Run) -> CrossFit:
        """For a candidate that is dropped: a fold's model, and the scores of the folds that it went through."""
        if isinstance(learner, CrossFitter) and _bags_its_folds(learner):
            fitted = learner.cross_fit(self._data, self._folds, run)
            return fitted._replace(model=learner.signed(fitted.model, self._data, run))
        portion = 1 / (len(self._folds) + 1)

        def fit_fold(fold: Fold, part: Run) -> CrossFit:
            model = learner.fit(self._data.take(fold.training), part.part(0.8))
            return CrossFit(model, model.score(self._data.take(fold.test), part.part(0.2)))

        def scores_of(fits: Sequence[CrossFit]) -> Floats:
            return np.concatenate([fit.held_out for fit in fits])

        early, late = self._folds[:FOLDS_BEFORE_DROPPING], self._folds[FOLDS_BEFORE_DROPPING:]
        fits = run.item(0, portion * len(early)).map(fit_fold, early)
        if late and self._is_hopeless(scores_of(fits)):
            return CrossFit(fits[0].model, scores_of(fits))
        held_out = scores_of([*fits, *run.item(1, portion * len(late)).map(fit_fold, late)])
        return CrossFit(learner.fit(self._data, run.part(portion)), held_out)

    def _is_hopeless(self, scores: Floats) -> bool:
        if not self._finishers:
            return False
        loss = self._judge.shown_loss
        best = min((each.held_out[: len(scores)] for each in self._finishers), key=loss)
        helps = self._mixes and loss(best + TRIAL_SHARE * (scores - best)) < loss(best)
        return loss(scores) > FAR_BEHIND * loss(best) and self._judge.margin(scores, best) > CLEARLY and not helps


def _bags_its_folds(learner: Learner) -> bool:
    """A wrapper does only if its base does. Any other learner goes fold by fold, so that it can be dropped early."""
    return all(isinstance(part, CrossFitter) for part in learner.walk() if isinstance(part, Learner))
