"""Pages for people: each student's feedback, and the class report."""
