"""Short formulas, guessed from points. A guess counts only once it is proved."""
