"""Pull and merge requests: finding one, reading its accept comments, and posting a result on it."""
