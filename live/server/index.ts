// negotiation-gym/server: serves a live agent over HTTP, in Node.

export {
  openService,
  type ServeOptions,
  type Server,
  type Service,
  type ServiceOptions,
  serve,
} from "./service.ts";
