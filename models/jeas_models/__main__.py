"""The `jeas-train` command. Each step is imported when it is named, since torch takes seconds to load."""

from __future__ import annotations

import sys

from cyclopts import App

from jeas.errors import JeasError

_PIPELINE = {
    "sentences": ("jeas_models.pipeline.sentences:gather", "1. Gather the finished sentences of your papers."),
    "drafts": ("jeas_models.pipeline.drafts:generate", "2. Spoil them into pseudo-drafts."),
    "reviser": ("jeas_models.recipes.reviser:train", "3. Train a reviser on those."),
    "export": ("jeas_export.command:export_pack", "4. Make a pack that the server loads."),
}
_RECIPES = {
    "noiser": ("jeas_models.recipes.noiser:train", "The learned noisers."),
    "checker": ("jeas_models.recipes.checker:train", "The scoring model."),
    "completer": ("jeas_models.recipes.completer:train", "The model behind suggestions."),
    "baseline": ("jeas_models.recipes.baseline:train", "One of the paper's baselines."),
    "lexicon": ("jeas_models.recipes.lexicon:build", "The word lists."),
    "calibrate": ("jeas_models.evaluation.calibration:calibrate", "How far the checker trusts each of its clues."),
    "habits": ("jeas_models.evaluation.habits:fit", "The completer's weights for a project's n-grams."),
}
_MEASURES = {
    "evaluate": ("jeas_models.evaluation.paper:evaluate", "The reviser, by the measures of Ito et al."),
    "ablation": ("jeas_models.evaluation.ablation:compare", "What each step of rewriting brings."),
    "resemblance": ("jeas_models.evaluation.resemblance:compare", "Pseudo-drafts beside real drafts."),
    "screen": ("jeas_models.quality:screen", "Which collected drafts are fit to keep."),
    "parity": ("jeas_models.evaluation.parity:compare", "The reviser's BLEU in torch and in its pack."),
    "exercises": ("jeas_models.evaluation.grading:exercises", "The grader, on translation exercises."),
    "beetle": ("jeas_models.evaluation.grading:beetle", "The grader, on real short answers."),
}
_GROUPS = {"A reviser for your own field": _PIPELINE, "Train the other models": _RECIPES, "Measure": _MEASURES}

app = App("jeas-train", "Train and measure JEAS's models. To resume a step that was killed, run it again.")
for _group, _commands in _GROUPS.items():
    for _order, (_name, (_function, _help)) in enumerate(_commands.items()):
        app.command(_function, _name, help=_help, group=_group, sort_key=_order)


def main() -> None:
    try:
        app()
    except ImportError as error:
        sys.exit(f"jeas-train: {error.__cause__ or error}. Install the training extra: pip install -e '.[train]'")
    except (JeasError, OSError) as error:
        sys.exit(f"jeas-train: {error}")


if __name__ == "__main__":
    main()
