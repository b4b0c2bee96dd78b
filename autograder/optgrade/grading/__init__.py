"""Grading: one submission, a batch of them, and the workers that share a batch."""
