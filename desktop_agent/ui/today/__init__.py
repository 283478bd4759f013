"""The Today view: the agenda and the lists."""
