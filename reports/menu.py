"""This app's pages in a study's menu."""

from annotation.navigation import Page, register

register(
    Page("Judges", 2, "topics", "Topics"),
    Page("Annotators", 2, "plan", "Plan"),
    Page("Report", 1, "report", "Report"),
    Page("Report", 2, "compare", "Compare"),
    Page("Report", 3, "trend", "Trend"),
)
