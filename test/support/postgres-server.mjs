// A private PostgreSQL for tests and benchmarks: its own folder, loopback only, removed when it stops.
import { execFile, execFileSync } from "node:child_process"
import { chownSync, existsSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs"
import { rm } from "node:fs/promises"
import { createServer } from "node:net"
import { tmpdir } from "node:os"
import { delimiter, join } from "node:path"
import { promisify } from "node:util"

const DEBIAN = "/usr/lib/postgresql"
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : []

/** The folder of PostgreSQL's server programs, if they are installed. */
export const postgresBin = [
  ...(process.env.STILLRUN_TEST_POSTGRES_BIN ? [process.env.STILLRUN_TEST_POSTGRES_BIN] : []),
  ...versions.map((version) => join(DEBIAN, version, "bin")),
  ...(process.env.PATH ?? "").split(delimiter),
].find((folder) => existsSync(join(folder, "initdb")))

/** A loopback port that was free a moment ago. */
export function freePort() {
  return new Promise((resolve, reject) => {
    const server = createServer().on("error", reject)
    server.listen(0, "127.0.0.1", () => {
      const { port } = server.address()
      server.close(() => resolve(port))
    })
  })
}

/** A temporary folder, and the spawn options for a server that refuses to run as root. */
export function serverHome(name) {
  const cwd = mkdtempSync(join(tmpdir(), `stillrun-${name}-`))
  if (process.getuid?.() !== 0) return { cwd }
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])))
  chownSync(cwd, uid, gid)
  return { cwd, uid, gid }
}

/**
 * Starts a server. `fsync: false` suits tests, which never cut the power. `prepare` may add files to its folder, and
 * gives more settings. With `standbyOf` it is a copy that follows the server at that URL.
 */
export async function startPostgres({ fsync = false, prepare = () => [], standbyOf = "" } = {}) {
  const home = serverHome("postgres")
  home.env = { ...process.env, LOCPATH: home.cwd }
  const data = join(home.cwd, "data")
  const run = (program, ...args) => promisify(execFile)(join(postgresBin, program), ["-D", data, ...args], home)
  const password = standbyOf ? new URL(standbyOf).password : crypto.randomUUID()
  writeFileSync(join(home.cwd, "password"), password)
  if (standbyOf) await run("pg_basebackup", "-d", standbyOf, "-R", "-c", "fast", "--no-sync")
  else await run("initdb", "-U", "stillrun", "--pwfile=password", "-A", "md5", "-E", "UTF8", "--no-locale", "--no-sync")
  const port = await freePort()
  const settings = [
    `port=${port}`,
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    "max_connections=200",
    `fsync=${fsync}`,
    ...(await prepare(home)),
  ]
  const options = settings.map((setting) => `-c ${setting}`).join(" ")
  const up = () => run("pg_ctl", "start", "-w", "-l", "log", "-o", options)
  const down = (mode = "fast") => run("pg_ctl", "stop", "-w", "-m", mode)
  await up()
  return {
    url: `postgres://stillrun:${password}@127.0.0.1:${port}/postgres`,
    port,
    up,
    down,
    promote: () => run("pg_ctl", "promote", "-w"),
    /** `immediate` is a crash: the server recovers from its log. */
    restart: (mode = "fast") => down(mode).then(up),
    async stop() {
      await down("immediate").catch(() => undefined)
      // A test run leaves tens of thousands of files, and this deletes several at a time.
      await rm(home.cwd, { recursive: true, force: true })
    },
  }
}
