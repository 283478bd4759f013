"""The worker that converts a publisher's safetensors into a GGUF. `models.installation` starts it."""
