"""File input and output, downloads, the disk cache, and the error class."""
