"""What each task type adds to the report. A type with no module here gets `base.TaskReport`."""
