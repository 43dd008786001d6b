"""Running text: the BLSTM's tokens and vocabulary, and the search for a model's targets."""
