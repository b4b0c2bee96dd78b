"""What is kept of a term: scores, marks by hand, lateness, and where each student stands."""
