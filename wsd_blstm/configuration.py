"""From a user's preset, settings and dictionary to a config and a lexicon."""

import logging
from pathlib import Path

from prox.dictionary.lexicon import Lexicon
from prox.io.paths import StrPath
from wsd_blstm import presets
from wsd_blstm.config import Config, Settings
from wsd_blstm.senses.dictionary import DictionarySource, open_dictionary

logger = logging.getLogger(__name__)


def configure_model(
    preset: str,
    settings: Settings,
    dictionary: DictionarySource | None = None,
    data_dir: StrPath | None = None,
    encoding: str = "utf-8",
    *,
    labels: bool = True,
    network: object = None,
    defaults: Settings | None = None,
) -> tuple[Config, Lexicon | None]:
    """Open the dictionary, and resolve the preset for it.

    Args:
        preset: A key of `presets.PRESETS`.
        settings: The user's settings.
        dictionary: The user's dictionary, if any.
        data_dir: The directory of downloaded data.
        encoding: The encoding of a dictionary that is a table.
        labels: Whether there is training data.
        network: Anything true requests the BLSTM.
        defaults: A task's settings, which `settings` override.

    Raises:
        InputError: A setting is invalid or has no effect, or the dictionary cannot be read.
    """
    explicit = {**(defaults or {}), **settings}
    validated = Config(**explicit)  # Fail before the slow part.
    lexicon = None
    if dictionary:
        language = validated.language if "language" in explicit else None
        lexicon = open_dictionary(dictionary, data_dir, encoding, language, validated.graft)
        is_user_file = (
            not isinstance(dictionary, str | Path) or Path(dictionary).expanduser().is_file()
        )
        skip_foreign_text = not (language or is_user_file)
        derived = {"language": lexicon.language, "skip_foreign_text": skip_foreign_text}
        defaults = {**derived, **(defaults or {})}
    is_full = bool(lexicon and (lexicon.is_full_dictionary or lexicon.has_pivot))
    resources = presets.AvailableResources(labels, bool(lexicon), is_full, bool(network))
    config = presets.resolve_config(preset, settings, resources, defaults)
    blstm_settings = presets.select_blstm_settings(settings)
    if blstm_settings and preset != "paper" and "system" not in explicit:
        logger.warning(
            "Using system=%s, because %s is a setting of the BLSTM. Set system to choose others.",
            config.system,
            blstm_settings[0],
        )
    return config, lexicon
