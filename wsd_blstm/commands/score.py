"""Score answers against a key, as Senseval's official scorer does.

python -m wsd_blstm score --answers=answers.txt --key=key
python -m wsd_blstm score --answers=answers.txt --key=key --sensemap=sensemap --grain=coarse
python -m wsd_blstm score --answers=predictions.jsonl --key=labelled.csv --by=lemma,sense
"""

import json
import logging

from absl import flags

from prox.io.errors import InputError
from wsd_blstm.commands import cli
from wsd_blstm.evaluation import scoring
from wsd_blstm.evaluation.gold import GROUPINGS, UNKNOWN, Gold
from wsd_blstm.formats import keys
from wsd_blstm.formats.text_table import format_table

FLAGS = flags.FLAGS
logger = logging.getLogger(__name__)


def define_flags() -> None:
    """Define the command's flags."""
    flags.DEFINE_multi_string(
        "answers", None, "Answer lines, or the output of `predict`. Repeatable."
    )
    flags.DEFINE_string("key", None, "A Senseval or Raganato key, or a labelled file.")
    flags.DEFINE_string("sensemap", None, "The sense hierarchy, for --grain=coarse.")
    flags.DEFINE_enum("grain", "fine", ["fine", "coarse"], "The sense granularity.")
    flags.DEFINE_list("by", list(GROUPINGS), "Breakdowns: dataset, pos, lemma, sense, or none.")
    flags.DEFINE_bool("json", False, "Print JSON.")
    cli.define_encoding_flag()


def main() -> None:
    """Print the overall score, the macro-F1 and the breakdowns."""
    cli.require_flags("answers", "key")
    if not {*GROUPINGS, "sense", "none"}.issuperset(FLAGS.by):
        raise InputError("--by takes some of dataset,pos,lemma,sense, or none.")
    sensemap = None
    if FLAGS.grain == "coarse":
        cli.require_flags("sensemap")
        sensemap = keys.read_sensemap(FLAGS.sensemap, FLAGS.encoding)
    gold = Gold(FLAGS.key, FLAGS.encoding)
    arguments = _read_answers(gold), gold.key, sensemap

    sense_scores = scoring.score_senses(gold.get_groups("lemma"), *arguments)
    score = scoring.score_answers(*arguments).as_dict()
    overall = score | {"macro_f1": scoring.compute_macro_f1(sense_scores)}
    breakdowns = {
        by: scoring.score_by(gold.get_groups(by), *arguments) for by in GROUPINGS if by in FLAGS.by
    }
    if "sense" in FLAGS.by:
        breakdowns["sense"] = {" ".join(name): sense_scores[name] for name in sense_scores}

    if FLAGS.json:
        report = {f"by_{by}": scores for by, scores in breakdowns.items()}
        print(json.dumps(overall | report, default=scoring.Score.as_dict))
        return
    for by, scores in reversed(breakdowns.items()):
        if list(scores) != [UNKNOWN]:
            rows = ([name, *scores[name].as_dict().values()] for name in scores)
            print(format_table([by, *score], rows), end="\n\n")
    print(format_table([FLAGS.grain, *overall], [["all", *overall.values()]]))


def _read_answers(gold: Gold) -> keys.Answers:
    answers: keys.Answers = {}
    for path in FLAGS.answers:
        file_answers, unmatched_count = gold.read_answers(path, FLAGS.encoding)
        if repeated_ids := file_answers.keys() & answers:
            raise InputError(
                f"{path} answers {min(repeated_ids)} again. Score one system at a time, "
                "or several with: python -m experiments.compare"
            )
        if unmatched_count:
            logger.info("Ignoring %d answers whose ids are not in the key.", unmatched_count)
        answers |= file_answers
    return answers
