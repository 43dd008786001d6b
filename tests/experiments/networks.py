"""Subclasses for the tests of --network."""

from wsd_blstm.network.model import BLSTM


class Scaled(BLSTM):
    def __init__(self, *args, scale=1.0, **kwargs):
        super().__init__(*args, **kwargs)
        self.scale = scale

    def embed(self, words):
        return self.scale * super().embed(words)


class IgnoresContext(BLSTM):
    def encode_context(self, lstm, words):
        return 0 * super().encode_context(lstm, words)
