"""Import and export: between the files of `annotation.files` and a study’s stored rows."""
