"""Score all-words disambiguation on corpora in the format of Raganato et al. (2017).

    python -m experiments.all_words                                # a dictionary, with no training
    python -m experiments.all_words --system=semcor --preset=bert  # trained on SemCor
    python -m experiments.all_words --test_set=fr.data.xml --dictionary=wn-data-fra.tab

It scores the same answers that `wsd predict` gives. --system is `dictionary` or `semcor` for the
preset's systems without or with training, `first_sense`, or system names joined by +.
"""

from pathlib import Path
from typing import Any

from absl import flags

from experiments import all_words_scoring, breakdown, cli, datasets, semcor, smoke
from prox.dictionary.sources import locate_gloss_corpus
from prox.io.files import hash_file
from wsd_blstm import InputError, read_instances
from wsd_blstm.commands import cli as commands
from wsd_blstm.config import parse_systems
from wsd_blstm.evaluation.gold import Gold
from wsd_blstm.pipeline import Pipeline, configure_model
from wsd_blstm.pretrained.loading import hash_dictionary, hash_pretrained_files
from wsd_blstm.store import provenance, run_directory, saved_model
from wsd_blstm.systems import select_systems

FLAGS = flags.FLAGS
TEST_SETS = ("ALL", "senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")


def main() -> None:
    files = _locate_test_set(FLAGS.test_set)
    test_set = files["data"].name.partition(".")[0]
    network = cli.read_network_flags()
    settings = commands.read_flag_settings()
    system = settings.pop("system", "dictionary")
    changes = dict(settings)
    is_trained = system == "semcor"
    if system not in ("dictionary", "semcor"):
        settings["system"] = "frequency" if system == "first_sense" else system
        is_trained = bool(select_systems(parse_systems(settings["system"]), "labels"))
    if FLAGS.model and not is_trained:
        raise InputError("--model requires a system that trains, such as --system=semcor.")
    config, lexicon = configure_model(
        FLAGS.preset,
        settings,
        FLAGS.dictionary,
        FLAGS.data_dir,
        FLAGS.encoding,
        labels=is_trained,
        network=network.name,
        defaults=semcor.DEFAULTS | smoke.get_default_settings() if is_trained else {},
    )
    assert lexicon

    if FLAGS["dictionary"].present:
        changes["dictionary"] = Path(FLAGS.dictionary).name
    name = cli.format_directory_name(f"{system}-{FLAGS.preset}-{test_set}", changes | network.axes)
    code_id = provenance.get_code_id(config, all_words_scoring.__name__, *network.modules)
    directory = cli.select_output_directory(Path("runs/all_words", name), code_id)
    checksums = {role: hash_file(path) for role, path in files.items()}
    checksums["dictionary"] = hash_dictionary(lexicon)
    checksums |= hash_pretrained_files(config, [], FLAGS.data_dir)
    if config.gloss_corpus:
        checksums |= {path.name: hash_file(path) for path in locate_gloss_corpus(FLAGS.data_dir)}
    description = {
        "test_set": test_set,
        "scored": system,
        "code": code_id,
        **network.to_dict(config),
    }

    def compute_results() -> dict[str, Any]:
        gold = Gold(files["key"])
        instances = read_instances(files["data"])
        training = semcor.read_corpus("semcor", FLAGS.data_dir) if is_trained else []
        if is_trained:
            model_directory = Path(FLAGS.model or directory / "model").expanduser()
            results = {
                **semcor.train_on_semcor(config, training, lexicon, model_directory, network)
            }
            model = saved_model.load(model_directory, network.import_class())
        else:
            results = {"device": provenance.describe_run_device(config), "sha256": {}}
            model = Pipeline.train(config, [], lexicon, data_dir=FLAGS.data_dir)
        results["sha256"] |= checksums
        results |= all_words_scoring.evaluate_model(
            model, system, instances, training, gold, directory, FLAGS.raw_text
        )
        return (
            results
            | description
            | {
                "system": config.system,
                "config": config.get_portable_settings(),
                "key": str(files["key"].absolute()),
            }
        )

    identity = run_directory.build_identity(config, checksums) | description
    results = run_directory.execute_run(directory, identity, compute_results)

    from experiments.report.plots import plot_precision_coverage

    plot_precision_coverage(results["precision_coverage"], directory / "precision_coverage")
    print(breakdown.format_breakdown(results))
    if "supersense_accuracy" in results:
        print(f"Supersense accuracy: {results['supersense_accuracy']:.1f}")
    print(f"Expected calibration error: {results['calibration_error']:.3f}")
    if config.system != "frequency":
        smoke.check_f1(config.system, results["f1"])
    cli.print_output_directory(directory)


def _locate_test_set(test_set: str) -> dict[str, Path]:
    if test_set in TEST_SETS:
        return datasets.fetch_dataset(test_set, FLAGS.data_dir)
    data = Path(test_set).expanduser()
    key = data.with_name(data.name.replace(".data.xml", ".gold.key.txt"))
    if key == data or not (data.is_file() and key.is_file()):
        raise InputError(
            f"--test_set={test_set}: expected one of {', '.join(TEST_SETS)}, or a NAME.data.xml "
            "with NAME.gold.key.txt in the same directory."
        )
    return {"data": data, "key": key}


if __name__ == "__main__":
    cli.define_directory_flags()
    commands.define_config_flags("best")
    commands.define_dictionary_flag()
    commands.define_encoding_flag()
    FLAGS.set_default("dictionary", "wordnet")
    flags.DEFINE_string("test_set", "ALL", f"{', '.join(TEST_SETS)}, or a path to NAME.data.xml.")
    flags.DEFINE_string("model", None, "The trained model's directory, which test sets can share.")
    flags.DEFINE_bool("raw_text", True, "Also score without the given targets, lemmas and tags.")
    cli.run_command(main)
