import { constants, createBrotliDecompress, createUnzip } from "node:zlib";
import { MAX_REPLY_BYTES } from "@/lib/outbound/connect/connections";

/** Inflates no more than the cap, and keeps what it could read of a body that is cut off or damaged. */
export async function inflate(body: Buffer, encoding: "gzip" | "br"): Promise<Buffer> {
  const stream =
    encoding === "br"
      ? createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })
      : createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  const chunks: Buffer[] = [];
  let bytes = 0;
  await new Promise((done) => {
    stream.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes >= MAX_REPLY_BYTES) stream.destroy();
    });
    stream.on("error", done).on("close", done).end(body);
  });
  return Buffer.concat(chunks);
}

/** How to inflate a reply, or null if it is not compressed. `gzip` stands for deflate too. */
export function compressionOf(contentEncoding: unknown): "gzip" | "br" | null {
  if (typeof contentEncoding !== "string") return null;
  if (/gzip|deflate/i.test(contentEncoding)) return "gzip";
  return /^br$/i.test(contentEncoding) ? "br" : null;
}
