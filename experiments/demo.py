"""Run both methods on a few sentences, with bundled data and no network connection.

    python -m experiments.demo

The 80 training sentences and the dictionary are model-written and model-labelled.
"""

from pathlib import Path

from absl import flags

from experiments import cli, smoke
from prox import Prox
from wsd_blstm import Disambiguator, read_instances

DATA_DIRECTORY = Path(__file__).with_name("data")
SENTENCES = (
    "She sat on the bank of the river.",
    "He deposited the cheque at the bank.",
    "She plays bass in a band.",
    "The workers at the plant make engines.",
)


def main() -> None:
    instances = read_instances(DATA_DIRECTORY / "sample.csv")
    wsd = Disambiguator(system="blstm", glove="none")
    wsd.fit(instances, glosses=DATA_DIRECTORY / "glosses.csv")
    smoke.check_f1("the BLSTM", 100 * wsd.score(instances))
    if flags.FLAGS.output_dir:
        wsd.save(Path(flags.FLAGS.output_dir, "model"))
    prox = Prox.load("miniature")

    print(f"BLSTM: trained on {len(instances)} model-labelled sentences. Prox: a dictionary alone.")
    for sentence in flags.FLAGS.text:
        print(f"\n{sentence}")
        for target in wsd.disambiguate(sentence):
            print(f"  BLSTM  {target.word:6}{target.probability:5.0%}  {target.gloss}")
            for sense in prox.rank(sentence, target.word, "noun", target.start)[:1]:
                print(f"  Prox   {target.word:6}{sense.probability:5.0%}  {sense.gloss}")


if __name__ == "__main__":
    cli.define_directory_flags()
    flags.DEFINE_multi_string("text", SENTENCES, "A sentence that contains bank, bass or plant.")
    cli.run_command(main)
