"""This app's pages in a study's menu."""

from annotation.navigation import Page, register

register(
    Page("Overview", 1, "study", "Overview"),
    Page("Items", 1, "items", "Items"),
    Page("Items", 2, "import", "Import", owners_only=True),
    Page("Items", 3, "export", "Export"),
    Page("Guidelines and test", 1, "design", "Guidelines and test"),
    Page("Annotators", 1, "annotators", "Annotators", owners_only=True),
    Page("Crowd and pay", 1, "crowd", "Crowd and pay", owners_only=True),
    Page("Quality", 1, "quality", "Annotators"),
    Page("Quality", 2, "checks", "Hidden checks"),
    Page("Quality", 3, "review", "Review"),
    Page("Manage", 1, "settings", "Settings", owners_only=True),
    Page("Manage", 2, "team", "Team", owners_only=True),
    Page("Manage", 3, "jobs", "Jobs"),
    Page("Manage", 4, "log", "Log", owners_only=True),
)
