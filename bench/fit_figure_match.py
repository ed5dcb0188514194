"""Fits index/verify/match_weights.json, and prints what each threshold costs on documents held out of the fit.

python bench/fit_figure_match.py FOLDER_OF_PROSE... --tatqa contexts.jsonl --work SCRATCH [--save]
"""

from __future__ import annotations

import argparse
import json
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from figure_cases import Case, asked, compounds, from_prose, headlines, write_tables
from scipy.optimize import minimize

from truenib.index.figures.figure import Figure
from truenib.index.search.companies import Company
from truenib.index.search.timing import reported_period
from truenib.index.verify.candidates import Candidate
from truenib.index.verify.claim import Claim, read_claims, read_open_claim
from truenib.index.verify.features import Features
from truenib.index.verify.matching import WEIGHTS_FILE, Matcher, likeliest, scored, weigh
from truenib.index.verify.rules import bears_out
from truenib.index.verify.setting import Setting
from truenib.server.assistant.library import Library

SHRINKAGE = 8.0
# Made-up cases are narrow, so the fit starts from what each feature should mean, and may not turn one round.
EXPECTED = {
    -7.0: "bias",
    -3.0: "year_differs too_large_per_share already_used",
    -2.0: """ruled_out adjusted_differs change_differs direction_differs quarter_differs length_differs count
        year_for_quarter per_share_only_theirs amount_for_ratio unlike_its_pair high_end_differs""",
    -1.0: """measure_differs qualifier_extra qualifier_missing per_share_only_mine forecast_differs earlier_unasked
        phrase_absent earlier_unmet base_differs low_end_differs unanchored ratio_for_amount
        length_seems_to_differ others_unsourced""",
    -0.3: "their_words_unexplained measure_only_mine measure_only_theirs",
    0.3: """adjusted_both base_both lead_1 trail_1 trail_2 date_same
        table high_end_both""",
    1.0: """rank words_anywhere their_words_close their_words_anywhere words_both_ways measure_same
        phrase_found their_phrase_found measure_same_whole per_share_both year_same
        length_same anchored anchors anchored_nearby others_sourced""",
    2.5: "words_close sentence_share previous_same",
}
THRESHOLDS = (0.3, 0.35, 0.45, 0.6, 0.7, 0.8)


@dataclass
class Example:
    case: Case
    claim: Claim
    truth: Figure
    compared: list[tuple[Candidate, Features]]

    @property
    def held_out(self) -> bool:
        return self.case.document.id % 4 == 0


def examples_of(cases: list[Case], library: Library) -> dict[str, list[Example]]:
    matcher, companies, examples = Matcher(library.index), library.index.companies, defaultdict(list)
    for case in cases:
        company = Company("only", names=("qqq",), documents=(case.document.id,))
        setting = Setting(company, period=reported_period(case.document))
        claims = [c for c in read_claims(case.sentence, setting, companies) if c.statement.figure.start == case.at]
        if not claims:
            continue
        lead = read_open_claim(case.sentence[: case.at], setting, companies)
        for mode, claim in (("open", lead), ("written", claims[0])):
            claim = replace(claim, company=company)
            passages = [
                [c for c in passage if not case.hidden or c.sentence != case.hidden]
                for passage in matcher.finder.find(claim, None)
            ]
            if any(claim.statement.closeness) and (compared := matcher.compare(claim, passages)):
                examples[mode].append(Example(case, claim, claims[0].statement.figure, compared))
    return examples


def fit(examples: list[Example]) -> dict[str, float]:
    """A conditional logit: the claim chooses among its candidates and "none of them"."""
    kept = ([pair for pair in example.compared if not pair[1]["ruled_out"]] for example in examples)
    examples = [replace(example, compared=pairs) for example, pairs in zip(examples, kept, strict=True) if pairs]
    names = list(examples[0].compared[0][1])
    rows = np.array([[features[name] for name in names] for e in examples for _, features in e.compared], float)
    owner = np.repeat(np.arange(len(examples)), [len(e.compared) for e in examples])
    right = np.array([bears_out(c, e.truth) for e in examples for c, _ in e.compared])
    # A figure that is given twice may be two things that happen to be equal.
    by_chance = np.array([min(0.1, 3 * e.truth.step / (e.truth.value or 1)) for e in examples])
    none_right = np.where(np.bincount(owner, right) > 0, by_chance, 1.0)
    shrink = SHRINKAGE * (np.array(names) != "bias")
    by_name = {name: weight for weight, listed in EXPECTED.items() for name in listed.split()}
    expected = np.array([by_name[name] for name in names])
    bounds = [(0, None) if weight > 0 else (None, 0) for weight in expected]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.minimum(rows @ weights, 50))
        total, good = 1 + np.bincount(owner, odds), none_right + np.bincount(owner, odds * right)
        slope = rows.T @ (odds / total[owner] - odds * right / good[owner])
        return np.log(total / good).sum() + shrink @ (weights - expected) ** 2 / 2, slope + shrink * (
            weights - expected
        )

    return dict(
        zip(
            names, minimize(loss, expected, jac=True, bounds=bounds, method="L-BFGS-B").x.round(2).tolist(), strict=True
        )
    )


def outcome(example: Example, weights: dict[str, float], threshold: float) -> tuple[bool, bool]:
    """Completed right and completed wrong; or, for a written figure, an altered one caught and a false alarm."""
    claim, matches = example.claim, scored(example.compared, weights)
    if claim.is_open:
        best = likeliest(matches)
        offered = best is not None and best.probability > threshold
        right = offered and bears_out(best.candidate, example.truth)
        return right, offered and not right
    others = [c.figure.value for c, _ in example.compared if not bears_out(c, example.truth)]
    value = random.Random(example.case.sentence).choice([*others, *[example.truth.value * 1.3] * max(1, len(others))])
    altered = replace(claim, statement=replace(claim.statement, figure=replace(example.truth, value=value)))
    return tuple(weigh(one, matches, threshold)[1] is not None for one in (altered, claim))


def show(mode: str, examples: list[Example], weights: dict[str, float]) -> None:
    print(f"\n{'right / wrong' if mode == 'open' else 'caught / false alarms':24}", *(f"{t:>9}" for t in THRESHOLDS))
    for kind in sorted({example.case.kind for example in examples}):
        chosen = [example for example in examples if example.case.kind == kind]
        shares = [100 * np.mean([outcome(e, weights, threshold) for e in chosen], axis=0) for threshold in THRESHOLDS]
        print(f"{kind:20}{len(chosen):4}", *(f"{good:4.0f} /{bad:3.0f}" for good, bad in shares))


def make_cases(arguments: argparse.Namespace, library: Library) -> list[Case]:
    statements = write_tables(arguments.tatqa, arguments.work / "tables")
    library.add([*arguments.prose, arguments.work / "tables"])
    chance, cases = random.Random(0), []
    for document in library.sources():
        is_table = "/tables/" in document.uri
        cases += asked(document, statements.get(document.uri, []))
        cases += from_prose(library.index, document, 1 if is_table else arguments.each, chance)
        cases += headlines(library.index, document, 0 if is_table else arguments.each, chance)
    short = [
        case
        for case in cases
        if case.kind in ("asked", "noted") or (case.kind == "unsourced" and chance.random() < 0.3)
    ]
    return [*cases, *compounds(chance.sample(short, len(short) // 2), library.index, chance)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prose", nargs="+", type=Path)
    parser.add_argument("--tatqa", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="a scratch folder for the index")
    parser.add_argument("--each", type=int, default=8, help="cases of each kind from one document")
    parser.add_argument("--save", action="store_true")
    arguments = parser.parse_args()
    library = Library(arguments.work / "index")
    fitted = {}
    for mode, examples in examples_of(make_cases(arguments, library), library).items():
        show(mode, [e for e in examples if e.held_out], fit([e for e in examples if not e.held_out]))
        fitted[mode] = fit(examples)
    if arguments.save:
        target = Path(__file__).parent.parent / "index" / "verify" / WEIGHTS_FILE
        target.write_text(json.dumps(fitted, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
