"""`make site`: the lessons as web pages and as slides, with figures that need no Python."""
