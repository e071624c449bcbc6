// The OpenAPI description as a page, with nothing loaded from outside.
import { field, form, h, put, table } from "./dom.js";

const spec = await (await fetch("/openapi.json")).json();
const row = (...cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)));
const joined = (parts, separator) => parts.flatMap((part, i) => (i ? [separator, part] : [part]));

function typeOf(schema) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").pop();
    return h("a", { href: `#${name}` }, name);
  }
  if (schema.anyOf) return joined(schema.anyOf.map(typeOf), " | ");
  if (schema.enum || "const" in schema) return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(" | ");
  if (schema.prefixItems) return ["[", joined(schema.prefixItems.map(typeOf), ", "), "]"];
  if (schema.items) return ["list of ", typeOf(schema.items)];
  if (schema.additionalProperties) return ["map of ", typeOf(schema.additionalProperties)];
  return schema.type;
}

function tryIt(path) {
  const answer = h("pre", { tabindex: 0 });
  const send = async ({ photo }) => {
    const body = new FormData();
    body.append("photo", photo);
    const response = await fetch(path, { method: "POST", body });
    answer.textContent = `${response.status}\n${JSON.stringify(await response.json(), null, 1)}`;
  };
  return [
    h("pre", {}, `curl -F photo=@tongue.jpg ${location.origin}${path}`),
    form(send, field("photo (multipart)", h("input", { type: "file", name: "photo", required: true })), h("button", {}, "Try it")),
    answer,
  ];
}

const operation = (path, method, { description, parameters, responses }) =>
  h("section", { class: "card" }, h("h2", {}, `${method.toUpperCase()} ${path}`), h("p", {}, description),
    parameters && table(["Query", "Type", "Meaning"], parameters.map((one) => row(one.name, typeOf(one.schema), one.description))),
    table(["Status", "Body", "Meaning"], Object.entries(responses).map(([status, one]) => row(status, typeOf(one.content["application/json"].schema), one.description))),
    method === "post" && tryIt(path));

const schema = ([name, { description, properties }]) =>
  h("section", { class: "card", id: name }, h("h2", {}, name), description && h("p", { class: "soft" }, description),
    table(["Field", "Type"], Object.entries(properties).map(([key, value]) => row(key, typeOf(value)))));

put(document.querySelector("main"),
  h("h1", {}, `${spec.info.title} ${spec.info.version}: HTTP API`),
  h("p", {}, spec.info.description, " ", h("a", { href: "/openapi.json" }, "openapi.json")),
  Object.entries(spec.paths).map(([path, methods]) => Object.entries(methods).map(([method, details]) => operation(path, method, details))),
  Object.entries(spec.components.schemas).filter(([name]) => !name.startsWith("Body_")).map(schema));
