"""Tells the layers below what this app makes for them."""

from django.apps import AppConfig


class ReportsApp(AppConfig):
    name = "reports"

    def ready(self) -> None:
        from annotation.transfer.exports import register_bundle
        from reports.bundle.archive import write_bundle

        register_bundle(write_bundle)
