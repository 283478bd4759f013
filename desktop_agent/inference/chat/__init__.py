"""The chat model, which llama.cpp runs."""
