"""What the rules allow between two neighbouring characters. Every rule becomes one of these."""

FREE = 0  # The model decides.
JOIN = 1  # No word or entity starts or ends here.
WORD_CUT = 2  # A word ends here; an entity may go on.
CUT = 3  # Words and entities end here.
KINDS = 4
