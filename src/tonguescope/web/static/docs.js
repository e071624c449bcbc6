// Starts Swagger UI. Its validator would send this server's address to swagger.io, so it is off.
SwaggerUIBundle({ url: "/openapi.json", dom_id: "main", validatorUrl: null, queryConfigEnabled: false, tryItOutEnabled: true });
