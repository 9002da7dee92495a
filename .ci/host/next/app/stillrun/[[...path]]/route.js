import { defineFlow, open } from "stillrun"
import { webConsole } from "stillrun/console"
import { fetchHandler } from "stillrun/http"

const inbox = defineFlow({ name: "inbox", run: (ctx) => ctx.awaitSignal(["done"]) })
const options = { basePath: "/stillrun", console: webConsole, authorize: () => ({ id: "root", admin: true }) }

// Not at the top level, which `next build` runs too.
let opening
async function handle(request) {
  opening ??= open({ store: process.env.STORE, flows: [inbox], lease: 1000 }).then((app) => fetchHandler(app, options))
  return (await opening)(request)
}

export { handle as GET, handle as POST }
