// Keeps processes of format 1 from executing runs. `secondFormat`, in @stillrun/sql, has the rules.
const isOld = (worker: string): string => `length(${worker}) = 26 AND ${worker} NOT GLOB '*[^0-9A-Z]*'`

export const fenceTriggers = (p: string): Array<string> => [
  `CREATE TRIGGER ${p}fence_claim BEFORE UPDATE OF worker ON ${p}runs
    WHEN ${isOld("NEW.worker")} AND OLD.worker IS NOT NEW.worker
    BEGIN SELECT RAISE(IGNORE); END`,
  `CREATE TRIGGER ${p}fence_launched AFTER UPDATE OF status, due_at ON ${p}runs
    WHEN ${isOld("NEW.worker")} AND OLD.due_at IS NULL AND (NEW.due_at IS NOT NULL OR NEW.status <> 'running')
    BEGIN UPDATE ${p}runs SET epoch = epoch + 1, due_at = coalesce(due_at, updated_at) WHERE num = NEW.num; END`,
  ...["insert", "update"].map(
    (write) => `CREATE TRIGGER ${p}fence_worker_${write} AFTER ${write} ON ${p}records
      WHEN NEW.collection = 'workers' AND ${isOld("NEW.key")} AND json_array_length(NEW.value, '$.flows') > 0
      BEGIN
        UPDATE ${p}records SET value = json_set(value, '$.flows', json('[]'))
        WHERE collection = 'workers' AND key = NEW.key;
      END`,
  ),
]
