"""The small models that embed, rerank, classify and check text, which torch runs."""
