"""What `import sayso` offers: one client of the REST API, for this machine or a remote site."""
