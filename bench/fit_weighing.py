"""Fits weighing.npz in index/verify, and prints what the thresholds cost and gain on unseen organisations.

python bench/fit_weighing.py --work SCRATCH [--statcan FILE] [--save]

Trials are kept in SCRATCH/trials: delete that after any change to the features. Refit after bench/fit_ranker.py.
"""

from __future__ import annotations

import argparse
import os
import pickle
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # a process a core

import numpy as np
from ranker_cases import Collection, organisations, statistics
from sklearn.ensemble import HistGradientBoostingClassifier
from weighing_trials import FOLDS, Trial, fold_of, trials_of

from truenib.index.language.figure import Figure
from truenib.index.verify.agreement import bears_out, rules_out
from truenib.index.verify.conclusion import conclude
from truenib.index.verify.hypothesis import Hypothesis
from truenib.index.verify.resolution import Proven
from truenib.index.verify.thresholds import Thresholds
from truenib.index.verify.weighing import TREES_FILE, is_judged_by_rule, ordered

DEPTH = 5
# No probability may fall as these rise, or rise as these do.
_RISING = ("probability", "lead", "subject strength", "overlap", "lead in overlap", "digits agree", "partner's score")
_RISING += ("partner's lead", "phrase has partner", "direction agrees", "nouns met", "lead over misfits")
_FALLING = ("nouns lacking", "phrase lacking", "bases", "doubts", "is vetoed", "best calculation")


def is_right(hypothesis: Hypothesis, trial: Trial) -> bool:
    return trial.kind != "absent" and _agree(hypothesis.evidence.figure, trial.right)


def fit(trials: Sequence[Trial], names: list[str]) -> HistGradientBoostingClassifier:
    rows = [(one, trial) for trial in trials for one in trial.found if not is_judged_by_rule(one)]
    signs = [(name in _RISING) - (name in _FALLING) for name in names]
    model = HistGradientBoostingClassifier(
        learning_rate=0.06, max_iter=300, max_depth=DEPTH, min_samples_leaf=20, l2_regularization=3, max_features=0.3,
        monotonic_cst=signs, early_stopping=False, random_state=0,
    )  # fmt: skip
    return model.fit(_matrix([one for one, _ in rows], names), [is_right(*row) for row in rows])


def held_out(trials: Sequence[Trial], names: list[str]) -> list[Trial]:
    """With each hypothesis weighed by trees that have not seen its organisation."""
    weighed = []
    for fold in range(FOLDS):
        model = fit([trial for trial in trials if fold_of(trial.group) != fold], names)
        members = [trial for trial in trials if fold_of(trial.group) == fold]
        chances = iter(model.predict_proba(_matrix([one for t in members for one in t.found], names))[:, 1].tolist())
        weighed += (replace(t, found=ordered(t.found, [next(chances) for _ in t.found])) for t in members)
    return weighed


def outcomes(trial: Trial, limits: Thresholds) -> dict[str, bool]:
    def verdict_on(written: Figure | None) -> tuple[str, bool]:
        """And whether the value that was proven is the right one."""
        proven = conclude(trial.found, written, trial.looked_up[written], trial.earlier.get, limits)
        if not isinstance(proven, Proven):
            return "open", False
        is_true = trial.kind != "absent" and _agree(proven.value, trial.right)
        if written is None or bears_out(proven.value, written):
            return "supported", is_true
        return "contradicted" if rules_out(proven.value, written) else "open", is_true

    (true, _), (filled, is_true) = verdict_on(trial.right), verdict_on(None)
    found = {"absent contradicted" if trial.kind == "absent" else "false alarms": true == "contradicted"}
    found |= {"offers wrong": not is_true} if filled != "open" else {}
    own = {"tied": true == "supported", "filled": is_true}
    if trial.slip:
        verdict, is_true = verdict_on(trial.slip)
        found["slips passed"], own["caught"] = verdict == "supported", verdict == "contradicted"
        found |= {"fixes wrong": not is_true} if own["caught"] and trial.kind != "absent" else {}
    return found | {f"{trial.kind} {name}": outcome for name, outcome in own.items() if trial.kind != "absent"}


def print_table(trials: Sequence[Trial], limits: Thresholds) -> None:
    found = defaultdict(lambda: defaultdict(list))
    for trial in trials:
        for measure, outcome in outcomes(trial, limits).items():
            found[trial.genre][measure].append(outcome)
    for genre, measures in sorted(found.items()):
        print(f"{genre}:", ", ".join(f"{name} {100 * np.mean(ones):.1f}" for name, ones in sorted(measures.items())))


def save(model: HistGradientBoostingClassifier, names: list[str]) -> None:
    trees = [predictor.nodes for (predictor,) in model._predictors]
    roots = np.cumsum([0, *map(len, trees)])[:-1]
    nodes = np.concatenate(trees)
    own, offsets = np.arange(len(nodes)), np.repeat(roots, list(map(len, trees)))
    left, right = (np.where(nodes["is_leaf"], own, nodes[side] + offsets).astype("i4") for side in ("left", "right"))
    np.savez_compressed(
        TREES_FILE, names=names, roots=roots, depth=DEPTH, feature=nodes["feature_idx"].astype("i2"), left=left,
        right=right, threshold=nodes["num_threshold"], value=nodes["value"].astype("f4"),
        baseline=model._baseline_prediction.item(),
    )  # fmt: skip


def names_in(trials: Sequence[Trial]) -> list[str]:
    return sorted({name for t in trials for one in t.found if not is_judged_by_rule(one) for name in one.features})


def _matrix(hypotheses: Sequence[Hypothesis], names: list[str]) -> np.ndarray:
    return np.array([[one.features.get(name, 0) for name in names] for one in hypotheses], np.float32)


def _agree(one: Figure, other: Figure) -> bool:
    return bears_out(one, other) or (one.same_size(other) and abs(one.value - other.value) <= other.value / 10)


def _trials_file(collection: Collection, work: Path) -> Path:
    file = work / "trials" / f"{collection.sources.name}.pickle"
    if not file.exists():
        file.write_bytes(pickle.dumps(list(trials_of(collection, work / "homes" / collection.sources.name))))
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--statcan", type=Path, help="HiTab's tables and sentences, as gzipped JSON lines")
    parser.add_argument("--save", action="store_true", help="replace the product's trees")
    args = parser.parse_args()
    (args.work / "trials").mkdir(parents=True, exist_ok=True)
    collections = [statistics(args.statcan, None, args.work / "sources")] if args.statcan else []
    with get_context("spawn").Pool() as pool:
        jobs = [(one, args.work) for one in (*collections, *organisations(args.work / "sources"))]
        files = pool.starmap(_trials_file, jobs, chunksize=1)
    trials = [trial for file in files for trial in pickle.loads(file.read_bytes())]
    names = names_in(trials)
    print_table(held_out(trials, names), Thresholds())
    if args.save:
        save(fit(trials, names), names)


if __name__ == "__main__":
    main()
