import { z } from "zod";
import type { Attribute } from "../../src/outcomes/attribute.ts";
import { BASIC_PRIMITIVES } from "../../src/protocol/alternating-offers.ts";
import { MAX_BODY_BYTES } from "./defaults.ts";
import type { Route } from "./route.ts";
import { COMPONENTS, PROBLEM } from "./schemas.ts";

/** The scenario data that both parties know. Contains no profile and no deadline. */
export interface PublicScenario {
  readonly name: string;
  /** Absent in an environment with its own scenario format. */
  readonly attributes?: readonly Attribute[];
  readonly side: string;
  /** Whether the messages are plain offers. */
  readonly isOffers: boolean;
}

type JsonSchema = z.core.JSONSchema.BaseSchema;

const ERROR_DESCRIPTIONS = {
  400: "The body or query is malformed, or the offer does not fit the attributes.",
  401: "The token is missing or wrong.",
  403: "The request came from a web page of another origin, or under another host name.",
  404: "There is no such session, policy, obligation or counterpart.",
  409: "The request conflicts with the session's state, or with an earlier request.",
  413: `The body is over ${MAX_BODY_BYTES} bytes.`,
  429: "Too many sessions are open or stored.",
  503: "The storage is unavailable. Send the same request again.",
} as const;

const BEARER_SCHEME = { type: "http", scheme: "bearer" };

/** Generates the OpenAPI 3.1 document of `routes`. @param hasSharedToken Whether counterparts need a token. */
export function createOpenApiDocument(
  { name, attributes, side, isOffers }: PublicScenario,
  routes: readonly Route[],
  hasSharedToken: boolean,
): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const path = route.path.replace(":id", "{id}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: createOperation(route, hasSharedToken) };
  }
  const { schemas } = z.toJSONSchema(COMPONENTS, { io: "input", uri: formatComponentUri });
  const components = Object.entries(schemas).map(([id, { $schema, $id, ...schema }]) => [
    id,
    isOffers && schema.properties?.primitive ? restrictToOffers(schema) : schema,
  ]);
  return {
    openapi: "3.1.0",
    info: {
      title: `Negotiate: ${name}`,
      version: "1",
      description: `Alternating moves with an agent that plays ${side}.`,
    },
    paths,
    components: {
      securitySchemes: { counterpart: BEARER_SCHEME, session: BEARER_SCHEME, operator: BEARER_SCHEME },
      schemas: { ...Object.fromEntries(components), ...(attributes && createOfferSchemas(attributes)) },
    },
  };
}

function restrictToOffers(messageSchema: JsonSchema): JsonSchema {
  const primitive = { type: "string" as const, enum: [...BASIC_PRIMITIVES] };
  return {
    ...messageSchema,
    properties: { ...messageSchema.properties, primitive },
    additionalProperties: false,
  };
}

function createOperation(route: Route, hasSharedToken: boolean): object {
  const { operationId, summary, access, body, query, response } = route;
  const counterpart = hasSharedToken ? { counterpart: [] } : {};
  const security = {
    public: [],
    counterpart: [counterpart],
    session: [counterpart, { session: [] }],
    operator: [{ operator: [] }],
  }[access];
  const queryParameters = Object.entries((query && convertSchema(query).properties) ?? {});
  const errorResponses = listErrorStatuses(route, hasSharedToken).map((status) => [
    status,
    { description: ERROR_DESCRIPTIONS[status], content: createContent(PROBLEM) },
  ]);
  return {
    operationId,
    summary,
    security,
    parameters: [
      ...(route.path.includes(":id")
        ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }]
        : []),
      ...queryParameters.map(([name, schema]) => ({ name, in: "query", schema })),
    ],
    requestBody: body && { required: !body.safeParse({}).success, content: createContent(body) },
    responses: {
      200: { description: "Done.", content: createContent(response) },
      ...Object.fromEntries(errorResponses),
    },
  };
}

function listErrorStatuses(
  { access, path, body, query, errorStatuses = [] }: Route,
  hasSharedToken: boolean,
): (keyof typeof ERROR_DESCRIPTIONS)[] {
  const statuses: (keyof typeof ERROR_DESCRIPTIONS)[] = [...errorStatuses];
  if (body || query) statuses.push(400);
  if (access !== "public") statuses.push(401);
  if (!hasSharedToken && (access === "counterpart" || access === "session")) statuses.push(403);
  if (path.includes(":id")) statuses.push(404);
  if (body) statuses.push(413);
  return statuses;
}

function createContent(schemaOrMediaType: z.ZodType | string): object {
  return typeof schemaOrMediaType === "string"
    ? { [schemaOrMediaType]: {} }
    : { "application/json": { schema: convertSchema(schemaOrMediaType) } };
}

/** Converts to JSON Schema 2020-12, the dialect of OpenAPI 3.1, with references to the components. */
function convertSchema(schema: z.ZodType): JsonSchema {
  const { $schema, ...converted } = z.toJSONSchema(schema, {
    io: "input",
    override({ zodSchema, jsonSchema }) {
      const id = COMPONENTS.get(zodSchema)?.id;
      if (id === undefined) return;
      for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
      jsonSchema.$ref = formatComponentUri(id);
    },
  });
  return converted;
}

function formatComponentUri(id: string): string {
  return `#/components/schemas/${id}`;
}

function createOfferSchemas(attributes: readonly Attribute[]): Record<string, object> {
  const createObjectSchema = (createProperty: (attribute: Attribute) => object): object => ({
    type: "object",
    properties: Object.fromEntries(
      attributes.map((attribute) => [attribute.name, createProperty(attribute)]),
    ),
    additionalProperties: false,
  });
  const required = attributes.filter(({ optional, modifiable }) => !optional && modifiable !== false);
  return {
    Offer: { ...createObjectSchema(createValueSchema), required: required.map(({ name }) => name) },
    PartialOffer: {
      ...createObjectSchema(createLooseValueSchema),
      description:
        "The attributes that change. An offer with a number that `Offer` does not allow is answered, but never accepted.",
    },
  };
}

/** A number may be any, or text. Null removes an optional attribute. */
function createLooseValueSchema(attribute: Attribute): object {
  const isNumeric = attribute.modifiable !== false && "min" in attribute;
  const schema = isNumeric ? { type: ["number", "string"] } : createValueSchema(attribute);
  return attribute.optional ? { anyOf: [schema, { type: "null" }] } : schema;
}

function createValueSchema(attribute: Attribute): object {
  if (attribute.modifiable === false) return { const: attribute.value };
  if (attribute.type === "choice") return { type: "string", enum: attribute.choices };
  if (attribute.type === "boolean") return { type: "boolean" };
  const { type, min, max, step } = attribute;
  return {
    type: type === "real" ? "number" : type,
    minimum: min,
    maximum: max,
    // `multipleOf` counts from 0, and validators get it wrong for fractions.
    ...(Number.isInteger(step) && min % Number(step) === 0 ? { multipleOf: step } : {}),
    ...(step === undefined ? {} : { description: `From ${min} in steps of ${step}.` }),
  };
}
