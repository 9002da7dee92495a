// npm run chaos [-- --runs 20000 --seed 1 --transport notify,cluster --unfenced]
// With --unfenced the workers' appends are not checked against the epoch, and the checker must find problems.
import { parseArgs } from "node:util"
import { chaos } from "../test/cluster/chaos.mjs"

const { values } = parseArgs({
  options: {
    runs: { type: "string", default: "20000" },
    seed: { type: "string", default: "1" },
    transport: { type: "string", default: "notify,cluster" },
    unfenced: { type: "boolean", default: false },
  },
})

for (const transport of values.transport.split(",")) {
  const began = Date.now()
  const onFault = (name, launched) => console.log(`  at ${launched} runs: ${name}`)
  const { problems, ...figures } = await chaos({
    runs: Number(values.runs),
    faults: 9,
    seed: Number(values.seed),
    transport,
    unfenced: values.unfenced,
    onFault,
  })
  console.log(transport, { ...figures, seconds: Math.round((Date.now() - began) / 1000), problems: problems.length })
  for (const problem of problems.slice(0, 20)) console.log(`  ${problem}`)
  if (problems.length > 0) process.exitCode = 1
}
