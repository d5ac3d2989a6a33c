"""The printed card's lines and prices, and how they are fitted."""
