"""The catalogue of models: choosing one, downloading it and installing it."""
