"""The REST API's shared parts, the annotator's calls, and studies, items, annotators and jobs."""
