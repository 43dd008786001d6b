"""Keep the word order of a rare sense's examples out of the model.

A linear classifier's weights are a weighted sum of its examples' features. If a sense has only a
few examples, that sum can be decomposed, and features that depend on a word's position then give
the text. So these examples are trained on as bags of words: what training does not read, no method
can recover. docs/privacy.md states what remains.
"""

import numpy as np

from wsd_blstm.systems.svm.features import MIN_RADIUS, hash_columns

MAX_RARE_COUNT = 5


def find_hidden_words(
    ids: np.ndarray, lemma_ids: np.ndarray, gold: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Select the words whose positions training must not use.

    Examples of a lemma are duplicates if they agree within `MIN_RADIUS` words of the target. A
    sense is rare if it has at most `MAX_RARE_COUNT` distinct examples. In those examples and their
    duplicates every context word is hidden, except a word next to the target that another distinct
    example has in the same position.

    Args:
        ids: (examples, positions) word ids, with the target in the middle column. They must
            include all examples of each of their lemmas.
        lemma_ids: Each example's lemma.
        gold: Boolean (examples, senses of the example's lemma).

    Returns:
        `is_hidden`, with the shape of `ids`, and `is_distinct`, which is False for an example
        that duplicates an earlier one.
    """
    center = ids.shape[1] // 2
    contexts = hash_columns(lemma_ids, *ids.T[center - MIN_RADIUS : center + MIN_RADIUS + 1])
    is_distinct = np.zeros(len(ids), bool)
    is_distinct[np.unique(contexts, return_index=True)[1]] = True

    def count_distinct(rows: np.ndarray | slice, values: np.ndarray) -> np.ndarray:
        """For each of `rows`, count the distinct examples that have its lemma and its value."""
        groups = np.unique(hash_columns(lemma_ids[rows], values), return_inverse=True)[1]
        return np.bincount(groups, is_distinct[rows])[groups]

    rows, senses = np.nonzero(gold)
    rare_rows = rows[count_distinct(rows, senses) <= MAX_RARE_COUNT]
    is_hidden = np.zeros(ids.shape, bool)
    is_hidden[np.isin(contexts, contexts[rare_rows])] = True
    is_hidden[:, center] = False
    for column in (center - 1, center + 1):
        is_hidden[:, column] &= count_distinct(slice(None), ids[:, column]) == 1
    return is_hidden, is_distinct
