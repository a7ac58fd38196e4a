"""What Gradescope, Moodle and Canvas import."""
