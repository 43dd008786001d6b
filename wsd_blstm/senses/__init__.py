"""The candidate senses of a lemma, from the training data and from a dictionary."""
