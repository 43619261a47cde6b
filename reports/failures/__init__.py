"""The commonest kinds of failure, from people's comments and the judge's reasons."""
