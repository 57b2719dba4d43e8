"""Scripts for working on the course. They are not part of the installed package."""
