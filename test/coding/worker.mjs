// A worker with the default flows, on the loopback GitHub and the scripted agent of the test that starts it.
import { open } from "stillrun"
import { claudeCode, codingLayer, fixFlow, implementFlow, reviewFlow } from "stillrun/coding"

const { dir, store, baseUrl, token, command } = JSON.parse(process.argv[2])

await open({
  dir,
  store,
  // Otherwise a kill for one run's write could interrupt the agent of another, which would rightly be called again.
  concurrency: 1,
  flows: [implementFlow, reviewFlow, fixFlow],
  layer: codingLayer({ github: { baseUrl, token, writeInterval: 0 }, agent: { adapters: [claudeCode({ command })] } }),
  logger: console,
})
