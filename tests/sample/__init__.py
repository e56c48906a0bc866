"""A small JMH project, and branches of it whose effect on speed is known."""
