"""Adding documents, and the page that lists them."""
