"""Files and pipes as bytes and as lines of text, and the check that no output harms an input."""
