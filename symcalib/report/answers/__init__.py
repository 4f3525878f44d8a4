"""For each question, its answer as a document and as the fields of its JSON."""
