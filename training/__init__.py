"""The examples that the shipped adapters were trained on, and the script that trains them."""
