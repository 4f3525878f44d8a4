"""The search for a certificate of a written setting on the linear family. Only Coq judges what it finds."""
