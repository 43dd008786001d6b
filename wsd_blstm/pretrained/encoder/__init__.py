"""Frozen features from a pretrained encoder such as BERT. Requires the `bert` extra.

hub, files, architecture   locate a checkpoint and parse its configuration
subwords                   cut the window of subwords around each target
weights, transformer       the forward pass, independent of any runtime
exact                      runs it in float32 with TensorFlow
litert                     runs it in int8 with LiteRT, after `conversion` and `quantization`
encoder, cache             batch the windows, pool the hidden states, and cache the vectors
"""
