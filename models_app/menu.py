"""This app's pages in a study's menu."""

from annotation.navigation import Page, register

register(
    Page("Bots", 1, "bots", "Bots"),
    Page("Bots", 2, "consistency", "Consistency"),
    Page("Bots", 3, "probes", "Probes"),
    Page("Bots", 4, "personas", "Personas"),
    Page("Bots", 5, "training", "Calibration", task="confidence"),
    Page("Judges", 1, "grading", "Judges"),
)
