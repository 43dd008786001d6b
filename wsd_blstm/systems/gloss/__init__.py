"""Score every sense of a dictionary by its texts, whether training saw the sense or not.

embedding       computes a sense's vector from the dictionary alone
sense_vectors   corrects those vectors with labeled examples
comparison      learns a bilinear similarity between targets and dictionary vectors
system          compares targets with sense vectors
"""

from wsd_blstm.systems.gloss.system import GlossMatcher

__all__ = ["GlossMatcher"]
