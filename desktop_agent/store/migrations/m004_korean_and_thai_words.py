"""The keyword index takes Korean, Thai, Lao, Burmese and Khmer apart, as it already did Chinese and Japanese."""

_AFFECTED = "words GLOB '*[\u0e00-\u0eff\u1000-\u11ff\u1780-\u17ff\uac00-\ud7a3]*'"

# Secure deletion would take milliseconds a passage. Writing the index afresh leaves no more behind.
STEP = f"""
INSERT INTO passage_words (passage_words, rank) VALUES ('secure-delete', 0);
UPDATE passage_words SET words = indexable(words) WHERE {_AFFECTED};
INSERT INTO passage_words (passage_words) SELECT 'rebuild' WHERE changes();
INSERT INTO passage_words (passage_words, rank) VALUES ('secure-delete', 1);
"""
