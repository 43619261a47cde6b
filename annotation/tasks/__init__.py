"""Task types: what an item holds, what annotators are asked, and how votes combine. No Django.

A module here named for its task, with a `Task` subclass called `TASK`, is a task type.
"""
