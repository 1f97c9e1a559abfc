"""The machinery under every explorer and question. It knows no statistics."""
