"""What rain, snow, sun, frost, traffic and salt do to the ground."""
