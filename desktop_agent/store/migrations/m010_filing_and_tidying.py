"""Which memories the tagger has yet to file, and which were learned by an earlier release."""

STEP = """
-- 'done' once it has its topic and person. Until then null or, if its kind is to be chosen too, 'kind'.
ALTER TABLE memories ADD COLUMN filing TEXT;
CREATE INDEX memories_unfiled ON memories (id)
WHERE filing IS NOT 'done' AND kind IN ('fact', 'preference', 'decision') AND status != 'past' AND attribute != 'theme';

-- The version of learning that wrote it, or has since looked it over. Null for the first.
ALTER TABLE memories ADD COLUMN learner INTEGER;
"""
