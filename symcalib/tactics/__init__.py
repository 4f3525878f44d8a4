"""Small named rules, and the loop that applies them."""
