"""Read the `run.json` and `results.json` of formats 1 and 2 as those of the current format."""

from prox.io.files import JsonObject

RUN_FORMAT = 3
_FORMAT_1_CODE_ID = "release 0.1.0"  # format 1 did not record its code
# Formats 1 and 2 derived these otherwise from the same flags and files.
_INCOMPARABLE_ENTRIES = ("min_learning_rate", "dictionary (SHA-256)")


def migrate_identity(identity: JsonObject) -> JsonObject:
    """Return the entries of a stored identity that can be compared with a current one."""
    if "format" in identity:
        return identity
    entries = {name: identity[name] for name in identity if name not in _INCOMPARABLE_ENTRIES}
    return {"code": _FORMAT_1_CODE_ID} | entries


def migrate_results(results: JsonObject) -> JsonObject:
    """Add the fields that an earlier format left implicit."""
    if "code" in results:
        return results
    return {"code": _FORMAT_1_CODE_ID, "answers": "answers.txt"} | results
