"""Finding texts by meaning: the models that turn them into vectors, and ranking by those."""
