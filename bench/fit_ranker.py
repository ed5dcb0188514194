"""Fits ranker.npz and slips.npy in index/verify, and prints what the thresholds cost and gain.

python bench/fit_ranker.py --work SCRATCH [--statcan FILE [--claims FILE]] [--tatqa FILE]
    [--reports FOLDER... [--drafts FOLDER]] [--save]

One network is fitted for each fold of the organisations and reports, and is scored on the fold that it has not seen.
The product averages them. Examples are kept in SCRATCH/examples: delete that after any change to the features.
"""

from __future__ import annotations

import argparse
import gc
import os
import pickle
import zlib
from multiprocessing import get_context
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # a process a core

import numpy as np
import ranker_cases as cases
from ranker_examples import Example, examples_of
from ranker_scores import MEASURES, fit_slips, rankings, table
from ranker_training import Weights, fit, folded, predict, project, projections

from truenib.index.verify.ranker import WEIGHTS_FILE
from truenib.index.verify.slips import SLIP_WEIGHTS_FILE
from truenib.index.verify.thresholds import Thresholds

FOLDS = 4
examples: list[Example] = []  # shared with the forked processes that fit


def fold_of(example: Example) -> int:
    return zlib.crc32(example.group.encode()) % FOLDS


def gather(args: argparse.Namespace) -> Weights:
    """Fills `examples`, and gives the projections that they have been through."""
    sources, kept = args.work / "sources", args.work / "examples"
    kept.mkdir(parents=True, exist_ok=True)
    collections = [cases.statistics(args.statcan, args.claims, sources)] if args.statcan else []
    collections += [cases.questions(args.tatqa, sources)] if args.tatqa else []
    collections += [cases.reports(args.reports, sources)] if args.reports else []
    collections += [cases.summaries(args.drafts, args.reports, sources)] if args.drafts else []
    organisations = list(cases.organisations(sources))
    if not (saved := kept / "projections.npz").exists():
        sample = [one for some in organisations[::16] for one in examples_of(some, args.work / "home", slice(0, 30))]
        np.savez(saved, **projections(sample))
    onto = dict(np.load(saved))
    with get_context("spawn").Pool() as pool:
        jobs = [(collection, onto, args.work) for collection in (*collections, *organisations)]
        for file in pool.starmap(_examples_file, jobs, chunksize=1):
            examples.extend(pickle.loads(file.read_bytes()))
    return onto


def _examples_file(collection: cases.Collection, onto: Weights, work: Path) -> Path:
    file = work / "examples" / f"{collection.sources.name}.pickle"
    if not file.exists():
        made = examples_of(collection, work / "homes" / collection.sources.name)
        file.write_bytes(pickle.dumps([project(example, onto) for example in made]))
    return file


def _fit_without(fold: int) -> Weights:
    return fit([example for example in examples if fold_of(example) != fold], seed=fold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--statcan", type=Path, help="HiTab's tables and sentences, as gzipped JSON lines")
    parser.add_argument("--claims", type=Path, help='more sentences on those: [line, "… {figure} …", "cell"] a line')
    parser.add_argument("--tatqa", type=Path, help="TAT-QA's contexts, as JSON lines")
    parser.add_argument("--reports", type=Path, nargs="+", help="folders of company reports, as text")
    parser.add_argument("--drafts", type=Path, help="a folder of marked drafts on those reports")
    parser.add_argument("--save", action="store_true", help="replace the product's weights")
    args = parser.parse_args()
    gc.disable()  # it would only walk the examples, again and again
    onto = gather(args)
    with get_context("fork").Pool() as pool:
        networks = pool.map(_fit_without, range(FOLDS), chunksize=1)
    held_out = [[example for example in examples if fold_of(example) == fold] for fold in range(FOLDS)]
    scored = [example for fold in held_out for example in fold]
    chances = [row for network, fold in zip(networks, held_out, strict=True) for row in predict([network], fold)]
    ranked = rankings(scored, chances)
    slips = fit_slips(scored, ranked)
    print(f"{'':11}", *MEASURES, sep=" | ")
    for genre, row in table(scored, ranked, Thresholds(), slips).items():
        print(f"{genre:11}", *(f"{value:{len(measure)}.1f}" for measure, value in row.items()), sep=" | ")
    if args.save:
        np.save(SLIP_WEIGHTS_FILE, slips)
        whole = [folded(network, onto) for network in networks]
        np.savez_compressed(
            WEIGHTS_FILE, **{name: np.stack([w[name] for w in whole]).astype("f2") for name in whole[0]}
        )


if __name__ == "__main__":
    main()
