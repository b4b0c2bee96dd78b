"""From a new course to the students' hands: init, new, verify, release and handout."""
