"""Small models that read text: the embedder and cross-encoders."""
