"""Paging of the API's lists."""

from rest_framework.pagination import CursorPagination


class Paging(CursorPagination):
    """By id, so that a late page costs no more than the first and new rows shift nothing."""

    ordering = "pk"
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000
