"""What every API call on a study shares."""

from typing import Any

from django.contrib.auth.models import User
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from annotation.access import signed_in, study_for
from annotation.models import Role, Study


class StudyAPIView(GenericAPIView[Any]):
    """A call at `api/v1/studies/<slug>/…`. Sets `study` and `user` once the role is checked."""

    read_role = Role.RESEARCHER
    write_role = Role.OWNER
    study: Study
    user: User

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        least = self.read_role if request.method in SAFE_METHODS else self.write_role
        self.user = signed_in(request)
        self.study = study_for(self.user, kwargs["slug"], least)

    def validated(self) -> dict[str, Any]:
        """The request's body, checked by `serializer_class`."""
        serializer = self.get_serializer(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)
