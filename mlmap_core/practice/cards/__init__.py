"""How practice is shown in a notebook. Nothing here decides whether an answer is right."""
