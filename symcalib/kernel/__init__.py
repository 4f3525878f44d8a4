"""All that is trusted, with the terms and the values that it imports: the lemmas, and their replay."""
