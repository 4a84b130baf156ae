"""Looking after an installation: checking its set-up, backing it up and restoring it."""
