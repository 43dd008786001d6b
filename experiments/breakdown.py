"""Score several systems and the dictionary baselines on one key, overall and by subset."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from prox.dictionary.lexicon import Lexicon
from prox.io.files import write_text
from wsd_blstm.evaluation.scoring import AnyKey, score_answers
from wsd_blstm.formats.keys import Answers, format_raganato_answer
from wsd_blstm.formats.text_table import format_table
from wsd_blstm.types import Instance


def list_candidates(lexicon: Lexicon, instances: Sequence[Instance]) -> dict[str, list[str]]:
    """Return each instance id's senses, in the dictionary's order."""
    return {
        instance.id: [lexicon.ids[row] for row in lexicon.find(instance.lemma)]
        for instance in instances
    }


def build_baselines(candidates: Mapping[str, Sequence[str]]) -> dict[str, Answers]:
    """Return the answers of the `random` and `first_sense` baselines.

    Args:
        candidates: Each instance id's senses, in the dictionary's order. `random` gives them equal
            weights, so its score is the expected score of a random choice.
    """
    return {
        "random": {id_: dict.fromkeys(senses, 1.0) for id_, senses in candidates.items()},
        "first_sense": {id_: dict.fromkeys(senses[:1], 1.0) for id_, senses in candidates.items()},
    }


def evaluate_systems(
    directory: Path, systems: Mapping[str, Answers], main_system: str, keys: Mapping[str, AnyKey]
) -> dict[str, Any]:
    """Score every system on every key, and write the main system's `answers.txt`.

    Args:
        directory: The run directory.
        systems: Each system's answers, by name.
        main_system: The name of the system that the run is about.
        keys: The complete key under `all`, and any subsets of it under other names.

    Returns:
        The main system's score, `NAME_f1` for each system, and `breakdown[system][subset]`.
    """
    main_answers = systems[main_system]
    lines = (
        format_raganato_answer(id_, sense) for id_ in main_answers for sense in main_answers[id_]
    )
    write_text(directory / "answers.txt", "".join(lines))
    breakdown = {
        name: {subset: score_answers(answers, key).f1 for subset, key in keys.items()}
        for name, answers in systems.items()
    }
    return {
        **score_answers(main_answers, keys["all"]).as_dict(),
        **{f"{name}_f1": row["all"] for name, row in breakdown.items()},
        "breakdown": breakdown,
    }


def format_breakdown(results: Mapping[str, Any]) -> str:
    """Return the result of `evaluate_systems` as a table with a row for each system."""
    breakdown = results["breakdown"]
    rows = [[name, *row.values()] for name, row in breakdown.items()]
    return format_table(["F1", *next(iter(breakdown.values()))], rows)
