// Draws the API reference. "Try it out" acts as the signed-in user.

const root = document.getElementById("api");

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  defaultModelsExpandDepth: 0,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = root.dataset.csrf;
    return request;
  },
});
