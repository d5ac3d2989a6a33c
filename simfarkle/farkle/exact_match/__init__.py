"""Two policies' chances against each other, with no sampling."""
