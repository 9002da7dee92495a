import { readdirSync } from "node:fs"
import { fileURLToPath } from "node:url"
import ts from "typescript"
import { expect, it } from "vitest"

const folder = fileURLToPath(new URL("../src/", import.meta.url))
const files = readdirSync(folder, { recursive: true }).flatMap((file) =>
  `${file}`.endsWith(".ts") ? folder + file : [],
)

const CHANGES = new Set(["set", "add", "delete", "clear", "push", "pop", "shift", "splice"])

/** What the node assigns to, counts up or down, or changes as a collection. */
function targetOf(node: ts.Node): ts.Node | undefined {
  if (ts.isBinaryExpression(node)) {
    const { kind } = node.operatorToken
    return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment ? node.left : undefined
  }
  if (ts.isPostfixUnaryExpression(node) || ts.isPrefixUnaryExpression(node))
    return [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken].includes(node.operator)
      ? node.operand
      : undefined
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return undefined
  return CHANGES.has(node.expression.name.text) ? node.expression.expression : undefined
}

it("has no module of the engine change another's fields", () => {
  // Without the other packages' types it takes a second, and every field that matters here still resolves.
  const program = ts.createProgram(files, { noResolve: true, noLib: true, module: ts.ModuleKind.NodeNext })
  const checker = program.getTypeChecker()
  const changes: Array<{ readonly text: string; readonly isOwn: boolean }> = []
  const visit = (node: ts.Node) => {
    const target = targetOf(node)
    const field = target && ts.isPropertyAccessExpression(target) ? checker.getSymbolAtLocation(target) : undefined
    const home = field?.valueDeclaration?.getSourceFile()
    // A method of the field's own class is that module's doing.
    const isMethod = ts.isCallExpression(node) && checker.getSymbolAtLocation(node.expression)?.valueDeclaration
    const file = node.getSourceFile()
    if (home && !isMethod) changes.push({ text: `${file.fileName}: ${node.getText()}`, isOwn: home === file })
    ts.forEachChild(node, visit)
  }
  for (const file of program.getSourceFiles()) visit(file)
  expect(changes.length).toBeGreaterThan(200)
  expect(changes.filter(({ isOwn }) => !isOwn).map(({ text }) => text)).toEqual([])
})
