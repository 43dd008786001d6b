"""Time this project against its peers, on the same work and side by side."""
