"""Table 3 of Ito et al. 2019, for the drafts, the baselines, our reviser and the references."""

from __future__ import annotations

import itertools
import statistics
import tempfile
from pathlib import Path
from typing import get_args

from tqdm import tqdm

from jeas.assist.models import load_encoder, load_reviser
from jeas.assist.project import Workspace
from jeas.assist.rewrite import Draft, rewrites, wordings_for
from jeas.assist.settings import Settings
from jeas.inference.encoder import Encoder
from jeas.inference.reviser import Reviser
from jeas.text.latex_commands import Macros
from jeas.text.prose import Edit, apply_edits
from jeas_models.corpus import as_prose, papers, read_pairs
from jeas_models.evaluation import measures
from jeas_models.evaluation.tables import print_table
from jeas_models.pipeline.shards import chunks
from jeas_models.recipes import baseline


def revised(text: str, reviser: Reviser, encoder: Encoder) -> str:
    """As a writer gets it by selecting the text and taking the first rewrite."""
    project, edits = Workspace().project(None, text, "plaintext", Macros()), list[Edit]()
    for sentence in (sentences := project.document.sentences):
        draft = Draft.of(project, Settings(), sentence, is_singled_out=len(sentences) == 1)
        for rewrite in rewrites(sentence, wordings_for(sentence, draft, reviser, encoder))[:1]:
            edits += rewrite.edits
    return apply_edits(text, edits)


def evaluate(pairs: Path, *, corpus: Path, tools: Path, baselines: Path | None = None) -> None:
    """Print the paper's table 3.

    Parameters
    ----------
    pairs
        JSON Lines of "draft" and "final".
    corpus
        JSON Lines of "sentences", for the 5-gram model.
    tools
        The folder that models/evaluation-tools.sh filled.
    baselines
        The folder into which the three baselines were trained.
    """
    drafts, finals = map(list, zip(*read_pairs(pairs), strict=True))
    systems = {"drafts": drafts}
    with tempfile.TemporaryDirectory() as scratch:
        measures.build_language_model(
            tools, itertools.chain.from_iterable(papers(corpus)), model := Path(scratch, "lm")
        )
        for kind in get_args(baseline.Kind) if baselines else ():
            systems[kind] = baseline.outputs(kind, baselines or Path(), [as_prose(draft) for draft in drafts])
        models = load_reviser(lambda *_: None, True), load_encoder(lambda *_: None, True)
        systems |= {"JEAS": [revised(draft, *models) for draft in tqdm(drafts, unit="draft")], "references": finals}
        # All in one run of each program, since both take long to start.
        everything = list(itertools.chain.from_iterable(systems.values()))
        chances = chunks(measures.log_probabilities(tools, model, everything), len(drafts))
    grammar = chunks(measures.grammaticality(tools, everything), len(drafts))
    print_table(
        {
            name: {
                "BLEU": measures.bleu(outputs, finals),
                "Grammaticality": statistics.fmean(next(grammar)),
                "Perplexity": measures.perplexity(next(chances)),
                "METEOR": measures.meteor(tools, outputs, drafts),
                "Words": statistics.fmean(len(output.split()) for output in outputs),
                "Characters": statistics.fmean(map(len, outputs)),
            }
            for name, outputs in systems.items()
        }
    )
