"""One printer of documents for each format. None of them knows which question was answered."""
