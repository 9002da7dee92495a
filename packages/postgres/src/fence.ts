// Keeps processes of format 1 from executing runs. `secondFormat`, in @stillrun/sql, has the rules.
const isOld = (worker: string): string => `octet_length(${worker}) = 26 AND ${worker} ~ '^[0-9A-Z]+$'`

export const fenceTriggers = (p: string): Array<string> => [
  // In the order in which commits lock them. A weaker lock would deadlock with one that has locked its rows already.
  `LOCK TABLE ${p}runs, ${p}records IN EXCLUSIVE MODE`,
  `CREATE FUNCTION ${p}fence_run() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    IF OLD.worker IS DISTINCT FROM NEW.worker THEN RETURN NULL; END IF;
    IF OLD.due_at IS NULL AND (NEW.due_at IS NOT NULL OR NEW.status <> 'running') THEN
      NEW.epoch := NEW.epoch + 1;
      NEW.due_at := coalesce(NEW.due_at, NEW.updated_at);
    END IF;
    RETURN NEW;
  END $$`,
  `CREATE TRIGGER ${p}fence_run BEFORE UPDATE OF worker, status, due_at ON ${p}runs
    FOR EACH ROW WHEN (${isOld("NEW.worker")}) EXECUTE FUNCTION ${p}fence_run()`,
  `CREATE FUNCTION ${p}fence_worker() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    NEW.value := jsonb_set(NEW.value::jsonb, '{flows}', '[]', false)::text;
    RETURN NEW;
  END $$`,
  `CREATE TRIGGER ${p}fence_worker BEFORE INSERT OR UPDATE ON ${p}records
    FOR EACH ROW WHEN (NEW.collection = 'workers' AND ${isOld("NEW.key")}) EXECUTE FUNCTION ${p}fence_worker()`,
]
