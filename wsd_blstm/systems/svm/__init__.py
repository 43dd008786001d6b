"""A linear support vector machine for each lemma.

features   collocations, bags of words and sums of word vectors
privacy    selects the word positions that training must not use
fitting    solves one lemma's classifiers
system     trains and scores all lemmas
"""

from wsd_blstm.systems.svm.system import SVM

__all__ = ["SVM"]
