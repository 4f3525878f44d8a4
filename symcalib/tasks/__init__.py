"""One short file for each question, and the driver and the supervisor that run them all."""
