"""What is kept on disk: pins, proof folders and the cache."""
