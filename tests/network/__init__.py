import wsd_blstm.network  # noqa: F401 (starts TensorFlow before a test imports it)
