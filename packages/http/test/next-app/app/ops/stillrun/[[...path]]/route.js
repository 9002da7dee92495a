import { defineFlow, open } from "stillrun"
import { fetchHandler } from "stillrun/http"

const inbox = defineFlow({ name: "inbox", run: (ctx) => ctx.awaitSignal(["done"], { id: "end" }) })

const options = {
  basePath: "/ops/stillrun",
  bodyLimit: 1000,
  authorize: (request) => (request.headers.get("authorization") === "root" ? { id: "root", admin: true } : undefined),
  console: { read: async (path) => ({ type: "text/html", body: Buffer.from(`file ${path}`) }) },
  webhooks: { gh: { verify: { github: "s3cret" }, handle: () => undefined } },
}

// Not at the top level, which `next build` runs too.
let opening
async function handle(request) {
  opening ??= open({ key: "app", flows: [inbox] }).then((app) => fetchHandler(app, options))
  return (await opening)(request)
}

export { handle as GET, handle as POST, handle as PUT }
