"""Marking by rubric: who has which answer, what they gave it, and how that reaches the gradebook."""
