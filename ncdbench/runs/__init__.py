"""What all tasks share: their options, the parts they work with, and the record of a run."""
