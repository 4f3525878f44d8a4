"""The problems of the differential test, and the comparison of symcalib's answers with the brute force."""
