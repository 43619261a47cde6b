"""Files in and out: readers, known formats and writers. No Django."""
