"""Two systems that the library does not know, written as a user would write them."""

from dataclasses import dataclass

import numpy as np

from wsd_blstm import register_system
from wsd_blstm.config import POSITIVE, define_setting
from wsd_blstm.systems.base import System


@dataclass(frozen=True)
class OverlapConfig:
    """The overlap system."""

    overlap_scale: float = define_setting(1.0, POSITIVE, "Logit per shared word.")


class Overlap(System):
    """A learner: counts the context words that also occur in each sense's examples."""

    @classmethod
    def fit(cls, job):
        pairs = {
            f"{sense} {word}"
            for example in job.examples.instances
            for sense in example.senses
            for word in example.text.lower().split()
        }
        return cls(job.context, {"pairs": np.array(sorted(pairs))})

    def score(self, batch):
        pairs = set(self.arrays()["pairs"])
        overlaps = [
            sum(f"{sense} {word}" in pairs for word in instance.text.lower().split())
            for instance, entry in zip(batch.instances, batch.entries, strict=True)
            for sense in entry.senses
        ]
        return {"overlap": self.context.config.overlap_scale * np.array(overlaps, float)}


class Shortest(System):
    """Needs no training: prefers the sense with the shortest label."""

    def score(self, batch):
        lengths = [len(sense) for entry in batch.entries for sense in entry.senses]
        return {"shortest": -np.array(lengths, float)}


def register_systems():
    register_system("overlap", Overlap, "labels", [OverlapConfig])
    register_system("shortest", f"{__name__}:Shortest", "either", weight=0.5)
