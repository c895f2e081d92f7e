import { hash } from "node:crypto";
import { sql } from "./database.ts";
import type { Storage } from "./storage.ts";

/** Stores JSON documents by the digest of their content. A document is never changed or deleted. */
export class DocumentStore {
  private readonly storage: Storage;

  constructor(storage: Storage) {
    this.storage = storage;
  }

  /** Stores `document`, and returns its digest. */
  async saveDocument(document: unknown): Promise<string> {
    const content = JSON.stringify(document);
    const digest = hash("sha256", content).slice(0, 32);
    await this.storage.commitWrite(digest, {
      guard: sql`INSERT INTO negym_documents VALUES (${digest}, ${content}) ON CONFLICT DO NOTHING`,
    });
    return digest;
  }

  async findDocument(digest: string): Promise<unknown> {
    const [row] = await this.storage.queryRows<{ content: string }>(
      sql`SELECT content FROM negym_documents WHERE digest = ${digest}`,
    );
    return row && JSON.parse(row.content);
  }
}
