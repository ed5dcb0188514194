"""Fits index/verify/match_weights.json, and prints what each threshold costs.

python bench/fit_figure_match.py FOLDER_OF_PROSE... --tatqa contexts.jsonl --work SCRATCH [--save]

Each half of the documents is scored with weights fitted on the other. Checking's thresholds are for the match alone;
--second-opinions KIND... also asks the inference model, as the product does.
"""

from __future__ import annotations

import argparse
import json
import random
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
from figure_cases import Case, asked, compounds, copied, from_prose, headlines, withheld, write_tables
from scipy.optimize import minimize

from truenib.index.language.figure import Figure
from truenib.index.search.companies import Company
from truenib.index.search.timing import reported_period
from truenib.index.verify.candidates import Candidate
from truenib.index.verify.claim import Claim, read_claims, read_open_claim
from truenib.index.verify.entailment import second_opinion
from truenib.index.verify.features import Features
from truenib.index.verify.matching import (
    SURE_TO_CONTRADICT,
    WEIGHTS_FILE,
    WORTH_A_SECOND_OPINION,
    Match,
    Matcher,
    likeliest,
    scored,
    weigh,
)
from truenib.index.verify.rules import bears_out
from truenib.index.verify.setting import Setting
from truenib.server.assistant.inference import infer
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
        length_seems_to_differ others_unsourced word_swapped figures_clash total_of_part
        copy_with_word_added copy_with_word_swapped copy_with_figures_clashing""",
    -0.3: """their_words_unexplained measure_only_mine measure_only_theirs word_missing their_word_missing
        name_missing loss_differs""",
    0.3: """adjusted_both base_both lead_1 trail_1 trail_2 date_same
        table high_end_both""",
    1.0: """rank words_anywhere their_words_close their_words_anywhere words_both_ways measure_same
        phrase_found their_phrase_found measure_same_whole per_share_both year_same
        length_same anchored anchors anchored_nearby others_sourced""",
    2.5: "words_close sentence_share previous_same",
}
THRESHOLDS = (0.3, 0.35, 0.45, 0.6, 0.8)

infer_once = cache(infer)


@dataclass
class Example:
    case: Case
    claim: Claim
    truth: Figure
    compared: list[tuple[Candidate, Features]]
    matches: list[Match] = field(default_factory=list)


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
                _shown(passage, case, claims[0].statement.figure) for passage in matcher.finder.find(claim, None)
            ]
            if any(claim.statement.closeness) and (compared := matcher.compare(claim, passages)):
                examples[mode].append(Example(case, claim, claims[0].statement.figure, compared))
    return examples


def _shown(passage: list[Candidate], case: Case, truth: Figure) -> list[Candidate]:
    if case.withheld and any(bears_out(candidate, truth) for candidate in passage):
        return []
    return [candidate for candidate in passage if not case.hidden or candidate.sentence != case.hidden]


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

    weights = minimize(loss, expected, jac=True, bounds=bounds, method="L-BFGS-B").x
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def score_held_out(examples: list[Example]) -> None:
    for half in (0, 1):
        weights = fit([example for example in examples if example.case.document.id % 2 != half])
        for example in examples:
            if example.case.document.id % 2 == half:
                example.matches = scored(example.compared, weights)


def outcome(example: Example, threshold: float | None) -> tuple[bool, ...]:
    """Completed right and completed wrong; or, for a written figure, an altered one caught and a false alarm."""
    claim = example.claim
    if claim.is_open:
        best = likeliest(example.matches)
        offered = best is not None and best.probability > threshold
        right = offered and bears_out(best.candidate, example.truth)
        return right, offered and not right
    others = [c.figure.value for c, _ in example.compared if not bears_out(c, example.truth)]
    value = random.Random(example.case.sentence).choice([*others, *[example.truth.value * 1.3] * max(1, len(others))])
    altered = replace(claim, statement=replace(claim.statement, figure=replace(example.truth, value=value)))
    return tuple(is_contradicted(one, example.matches, threshold) for one in (altered, claim))


def is_contradicted(claim: Claim, matches: list[Match], threshold: float | None) -> bool:
    """Without a threshold, as the product decides."""
    _, against = weigh(claim, matches, threshold or WORTH_A_SECOND_OPINION)
    return bool(against and (threshold or second_opinion(claim, against, infer_once) > SURE_TO_CONTRADICT))


def show(mode: str, examples: list[Example], second_opinions: list[str]) -> None:
    print(f"\n{'right / wrong' if mode == 'open' else 'caught / false alarms':24}", *(f"{t:>9}" for t in THRESHOLDS))
    for kind in sorted({example.case.kind for example in examples}):
        chosen = [example for example in examples if example.case.kind == kind]
        thresholds = [*THRESHOLDS, None] if mode == "written" and kind in second_opinions else THRESHOLDS
        shares = [100 * np.mean([outcome(e, threshold) for e in chosen], axis=0) for threshold in thresholds]
        print(f"{kind:20}{len(chosen):4}", *(f"{good:4.0f} /{bad:3.0f}" for good, bad in shares), flush=True)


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
    cases += compounds(chance.sample(short, len(short) // 2), library.index, chance)
    cases += list(withheld([case for case in cases if case.kind in ("asked", "noted") and chance.random() < 0.4]))
    cases += list(copied([case for case in cases if case.kind == "unsourced" and chance.random() < 0.4]))
    cases = [case for case in cases if case.kind != "unsourced derived" or chance.random() < 0.4]
    return sorted(cases, key=lambda case: case.document.id)  # a document's passages are then read once


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prose", nargs="+", type=Path)
    parser.add_argument("--tatqa", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="a scratch folder for the index")
    parser.add_argument("--each", type=int, default=8, help="cases of each kind from one document")
    parser.add_argument("--second-opinions", nargs="+", default=[], metavar="KIND", help="adds a last column")
    parser.add_argument("--save", action="store_true")
    arguments = parser.parse_args()
    library = Library(arguments.work / "index")
    fitted = {}
    for mode, examples in examples_of(make_cases(arguments, library), library).items():
        score_held_out(examples)
        show(mode, examples, arguments.second_opinions)
        fitted[mode] = fit(examples)
    if arguments.save:
        target = Path(__file__).parent.parent / "index" / "verify" / WEIGHTS_FILE
        target.write_text(json.dumps(fitted, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
