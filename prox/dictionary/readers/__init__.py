"""One reader for each dictionary format, and for the two corpora of links between synsets."""
