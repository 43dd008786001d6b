"""The paper's Keras model and its training loop. Importing this package starts TensorFlow."""

from wsd_blstm.device import start_tensorflow

start_tensorflow()
